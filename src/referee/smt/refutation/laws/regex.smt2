; Regular languages. These laws put a string into a ground language, and evaluation shows that the
; language is empty.

(assert (! (forall ((s String) (p RegLan))
  (not (and (str.in_re s p) (= p re.none))))
  :named in-none))

(assert (! (forall ((s String))
  (str.in_re s re.all))
  :named in-all))

(assert (! (forall ((s String) (t String))
  (= (str.in_re s (str.to_re t)) (= s t)))
  :named in-word))

(assert (! (forall ((s String) (p RegLan))
  (= (str.in_re s (re.comp p)) (not (str.in_re s p))))
  :named in-complement))

(assert (! (forall ((s String) (p RegLan) (q RegLan))
  (= (str.in_re s (re.inter p q)) (and (str.in_re s p) (str.in_re s q))))
  :named in-intersection))

(assert (! (forall ((s String) (p RegLan) (q RegLan))
  (= (str.in_re s (re.union p q)) (or (str.in_re s p) (str.in_re s q))))
  :named in-union))

(assert (! (forall ((s String) (p RegLan) (q RegLan))
  (= (str.in_re s (re.diff p q)) (and (str.in_re s p) (not (str.in_re s q)))))
  :named in-difference))

(assert (! (forall ((s String) (p RegLan))
  (= (str.in_re s (re.opt p)) (or (= s "") (str.in_re s p))))
  :named in-option))

(assert (! (forall ((s String) (p RegLan))
  (= (str.in_re s (re.+ p)) (str.in_re s (re.++ p (re.* p)))))
  :named in-plus))

(assert (! (forall ((s String) (p RegLan))
  (=> (or (= s "") (str.in_re s p)) (str.in_re s (re.* p))))
  :named in-star))

(assert (! (forall ((s String) (t String) (p RegLan) (q RegLan))
  (=> (and (str.in_re s p) (str.in_re t q)) (str.in_re (str.++ s t) (re.++ p q))))
  :named in-sequence))

(assert (! (forall ((s String) (p RegLan) (q RegLan))
  (=> (str.in_re s (re.++ p q))
      (exists ((t String) (u String)) (and (= s (str.++ t u)) (str.in_re t p) (str.in_re u q)))))
  :named split-sequence))

(assert (! (forall ((s String) (i Int) (n Int) (p RegLan))
  (=> (str.in_re (str.substr s i n) p) (str.in_re s (re.++ re.all p re.all))))
  :named in-somewhere))

(assert (! (forall ((s String) (i Int) (n Int) (p RegLan) (k Int))
  (=> (and (str.in_re (str.substr s i n) p) (> (str.len (str.substr s i n)) 0) (<= 0 k i k))
      (str.in_re s (re.++ (re.loop re.allchar k k) p re.all))))
  :named in-place))

(assert (! (forall ((s String) (t String))
  (or (>= (str.indexof s t 0) 0) (str.in_re s (re.comp (re.++ re.all (str.to_re t) re.all)))))
  :named in-not-found))

(assert (! (forall ((t String) (s String))
  (= (str.prefixof t s) (str.in_re s (re.++ (str.to_re t) re.all))))
  :named in-prefixed))

(assert (! (forall ((t String) (s String))
  (= (str.suffixof t s) (str.in_re s (re.++ re.all (str.to_re t)))))
  :named in-suffixed))

(assert (! (forall ((s String) (low Int) (high Int))
  (=> (<= 0 low (str.to_code s) high 196607)
      (str.in_re s (re.range (str.from_code low) (str.from_code high)))))
  :named in-codes))

(assert (! (forall ((s String) (n Int))
  (=> (<= 0 n (str.to_int s) n)
      (str.in_re s (re.++ (re.* (str.to_re "0")) (str.to_re (str.from_int n))))))
  :named in-numeral))

(assert (! (forall ((s String) (n Int))
  (let ((k (str.len (str.from_int n))))
    (=> (<= 0 (str.to_int s) n)
        (str.in_re s (re.++ (re.* (str.to_re "0")) (re.loop (re.range "0" "9") 1 k))))))
  :named in-short-numerals))

(assert (! (forall ((s String) (n Int))
  (let ((digit (re.range "0" "9")) (k (str.len (str.from_int n))))
    (=> (<= 1 n (str.to_int s))
        (str.in_re s (re.++ (re.* (str.to_re "0"))
                            (re.diff (re.loop digit k k) (re.++ (str.to_re "0") re.all))
                            (re.* digit))))))
  :named in-long-numerals))

(assert (! (forall ((s String) (low Int) (high Int))
  (=> (<= 0 low (str.len s) high) (str.in_re s (re.loop re.allchar low high))))
  :named in-lengths))

(assert (! (forall ((s String) (low Int) (n Int))
  (=> (and (<= 0 low (str.len s)) (> n 0) (<= (mod (- (str.len s) low) n) 0))
      (str.in_re s (re.++ (re.loop re.allchar low low) (re.* (re.loop re.allchar n n))))))
  :named in-progression))

(assert (! (forall ((s String) (p RegLan) (q RegLan))
  (=> (and (str.in_re s p) (= (re.diff p q) re.none)) (str.in_re s q)))
  :named in-superset))

; A result has none of the characters in p, unless an operand brings one in.

(assert (! (forall ((s String) (i Int) (n Int) (p RegLan))
  (=> (str.in_re s (re.* (re.diff re.allchar p)))
      (str.in_re (str.substr s i n) (re.* (re.diff re.allchar p)))))
  :named substr-without))

(assert (! (forall ((s String) (t String) (u String) (p RegLan))
  (=> (and (str.in_re s (re.* (re.diff re.allchar (re.diff p (str.to_re t)))))
           (str.in_re u (re.* (re.diff re.allchar p))))
      (str.in_re (str.replace_all s t u) (re.* (re.diff re.allchar p)))))
  :named replace-all-without))

(assert (! (forall ((s String) (q RegLan) (u String) (p RegLan))
  (=> (and (str.in_re s (re.* (re.diff re.allchar (re.diff p q))))
           (str.in_re u (re.* (re.diff re.allchar p))))
      (str.in_re (str.replace_re_all s q u) (re.* (re.diff re.allchar p)))))
  :named replace-matches-without))
