; Arrays with extensionality.

(assert (! (forall ((a (Array Index Element)) (i Index) (e Element))
  (= (select (store a i e) i) e))
  :named read-own))

(assert (! (forall ((a (Array Index Element)) (i Index) (e Element) (j Index))
  (or (= i j) (= (select (store a i e) j) (select a j))))
  :named read-other))

(assert (! (forall ((a (Array Index Element)) (e Element) (i Index))
  (=> (= a ((as const (Array Index Element)) e)) (= (select a i) e)))
  :named read-constant))

(assert (! (forall ((a (Array Index Element)) (b (Array Index Element)))
  (or (= a b) (exists ((i Index)) (distinct (select a i) (select b i)))))
  :named array-extensionality))
