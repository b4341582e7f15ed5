; Strings. A string is its length and its characters, and the other operators reduce to those.

; Lengths

(assert (! (forall ((s String))
  (and (>= (str.len s) 0) (= (<= (str.len s) 0) (= s ""))))
  :named length))

(assert (! (forall ((s String) (t String))
  (= (str.len (str.++ s t)) (+ (str.len s) (str.len t))))
  :named concat-length))

(assert (! (forall ((s String) (i Int) (n Int))
  (= (str.len (str.substr s i n))
     (ite (and (<= 0 i) (< i (str.len s)) (> n 0))
          (ite (<= (+ i n) (str.len s)) n (- (str.len s) i))
          0)))
  :named substr-length))

; Characters

(assert (! (forall ((s String) (i Int))
  (= (str.at s i) (str.substr s i 1)))
  :named at))

(assert (! (forall ((s String) (t String) (k Int))
  (=> (< k (str.len s)) (= (str.at (str.++ s t) k) (str.at s k))))
  :named read-left))

(assert (! (forall ((s String) (t String) (k Int))
  (=> (>= k 0) (= (str.at (str.++ s t) (+ (str.len s) k)) (str.at t k))))
  :named read-right))

(assert (! (forall ((s String) (i Int) (n Int) (k Int))
  (=> (and (<= 0 k) (< k (str.len (str.substr s i n))))
      (= (str.at (str.substr s i n) k) (str.at s (+ i k)))))
  :named read-substr))

(assert (! (forall ((s String) (k Int))
  (=> (and (<= (str.len s) 1) (<= 0 k 0)) (= (str.at s k) s)))
  :named read-only))

(assert (! (forall ((s String) (t String))
  (or (= s t)
      (< (str.len s) (str.len t))
      (> (str.len s) (str.len t))
      (exists ((k Int))
        (and (<= 0 k) (< k (str.len s)) (distinct (str.substr s k 1) (str.substr t k 1))))))
  :named string-extensionality))

(assert (! (forall ((s String) (i Int) (n Int))
  (=> (and (<= 0 i 0) (>= n (str.len s))) (= (str.substr s i n) s)))
  :named whole))

(assert (! (forall ((s String) (t String))
  (and (=> (= s "") (= (str.++ s t) t)) (=> (= t "") (= (str.++ s t) s))))
  :named empty-part))

; Searching

(assert (! (forall ((t String) (s String))
  (= (str.prefixof t s) (= (str.substr s 0 (str.len t)) t)))
  :named prefix))

(assert (! (forall ((t String) (s String))
  (= (str.suffixof t s) (= (str.substr s (- (str.len s) (str.len t)) (str.len t)) t)))
  :named suffix))

(assert (! (forall ((s String) (t String))
  (= (str.contains s t) (>= (str.indexof s t 0) 0)))
  :named contains))

(assert (! (forall ((s String) (t String))
  (= (str.indexof s t) (str.indexof s t 0)))
  :named index-from-start))

(assert (! (forall ((s String) (t String) (i Int))
  (let ((k (str.indexof s t i)))
    (and (>= k (- 1))
         (=> (>= k 0)
             (and (<= 0 i k (- (str.len s) (str.len t))) (= (str.substr s k (str.len t)) t))))))
  :named index-found))

(assert (! (forall ((s String) (t String) (i Int) (k Int))
  (=> (and (<= 0 i k (- (str.len s) (str.len t))) (= (str.substr s k (str.len t)) t))
      (<= i (str.indexof s t i) k)))
  :named index-first))

; Replacing

(assert (! (forall ((s String) (t String) (u String))
  (let ((k (str.indexof s t 0)))
    (ite (< k 0)
         (= (str.replace s t u) s)
         (= (str.replace s t u)
            (str.++ (str.substr s 0 k) (str.++ u (str.substr s (+ k (str.len t)) (str.len s))))))))
  :named replace))

(assert (! (forall ((s String) (t String) (u String))
  (let ((k (str.indexof s t 0)))
    (ite (or (< k 0) (= t ""))
         (= (str.replace_all s t u) s)
         (= (str.replace_all s t u)
            (str.++ (str.substr s 0 k)
                    (str.++ u (str.replace_all (str.substr s (+ k (str.len t)) (str.len s)) t u)))))))
  :named replace-all))

(assert (! (forall ((s String) (t String) (u String))
  (and (=> (>= (str.len u) (str.len t)) (>= (str.len (str.replace_all s t u)) (str.len s)))
       (=> (<= (str.len u) (str.len t)) (<= (str.len (str.replace_all s t u)) (str.len s)))))
  :named replace-all-length))

(assert (! (forall ((s String) (p RegLan) (u String))
  (or (str.in_re s (re.++ re.all p re.all))
      (and (= (str.replace_re s p u) s) (= (str.replace_re_all s p u) s))))
  :named replace-no-match))

(assert (! (forall ((s String) (p RegLan) (u String))
  (ite (str.in_re "" p)
       (= (str.replace_re s p u) (str.++ u s))
       (=> (str.in_re s (re.++ re.all p re.all)) (str.contains (str.replace_re s p u) u))))
  :named replace-match))

; Removing a character counts it, so both sides of an equation must hold it equally often.

(assert (! (forall ((s String) (t String) (u String))
  (=> (= (str.len u) 1)
      (= (str.len (str.replace_all (str.++ s t) u ""))
         (+ (str.len (str.replace_all s u "")) (str.len (str.replace_all t u ""))))))
  :named count))

; Codes and order

(assert (! (forall ((s String))
  (ite (= (str.len s) 1)
       (and (<= 0 (str.to_code s) 196607) (= s (str.from_code (str.to_code s))))
       (= (str.to_code s) (- 1))))
  :named to-code))

(assert (! (forall ((n Int))
  (ite (<= 0 n 196607) (= (str.to_code (str.from_code n)) n) (= (str.from_code n) "")))
  :named from-code))

(assert (! (forall ((s String) (t String))
  (= (str.<= s t) (not (str.< t s))))
  :named at-most))

(assert (! (forall ((s String) (t String))
  (ite (str.< s t) (not (or (= s t) (str.< t s))) (or (= s t) (str.< t s))))
  :named order-total))

(assert (! (forall ((s String) (t String) (u String))
  (=> (and (str.< s t) (str.< t u)) (str.< s u)))
  :named order-transitive))

(assert (! (forall ((s String) (t String))
  (=> (str.< s t)
      (exists ((k Int))
        (and (<= 0 k (str.len s))
             (= (str.substr s 0 k) (str.substr t 0 k))
             (< (str.to_code (str.substr s k 1)) (str.to_code (str.substr t k 1)))))))
  :named order-first-difference))

; Numerals

(assert (! (forall ((s String))
  (= (str.is_digit s) (<= 48 (str.to_code s) 57)))
  :named is-digit))

(assert (! (forall ((s String))
  (and (>= (str.to_int s) (- 1))
       (= (>= (str.to_int s) 0) (str.in_re s (re.+ (re.range "0" "9"))))))
  :named to-int))

(assert (! (forall ((s String))
  (let ((n (- (str.len s) 1)))
    (let ((digit (- (str.to_code (str.substr s n 1)) 48)) (rest (str.to_int (str.substr s 0 n))))
      (=> (>= (str.to_int s) 0)
          (and (<= 0 digit 9)
               (ite (<= n 0)
                    (= (str.to_int s) digit)
                    (and (>= rest 0) (= (str.to_int s) (+ (* 10 rest) digit)))))))))
  :named last-digit))

(assert (! (forall ((n Int))
  (ite (< n 0)
       (= (str.from_int n) "")
       (and (= (str.to_int (str.from_int n)) n)
            (str.in_re (str.from_int n)
                       (re.union (str.to_re "0")
                                 (re.++ (re.range "1" "9") (re.* (re.range "0" "9"))))))))
  :named from-int))
