; Division by a term, and powers. Nothing is said of division by zero, or of 0 to the 0.

(assert (! (forall ((x Real) (y Real))
  (or (<= 0.0 y 0.0) (<= x (* y (/ x y)) x)))
  :named quotient))

(assert (! (forall ((m Int) (n Int))
  (or (<= 0 n 0)
      (and (<= m (+ (* n (div m n)) (mod m n)) m)
           (<= 0 (mod m n))
           (or (< (mod m n) n) (< (mod m n) (- n))))))
  :named euclid))

(assert (! (forall ((x Number))
  (= (^ x 1) x))
  :named first-power))

(assert (! (forall ((x Number) (n Number))
  (=> (and (> n 1) (is_int n)) (= (^ x n) (* x (^ x (- n 1))))))
  :named next-power))

(assert (! (forall ((m Int) (n Int))
  (=> (> n 0) (= (** m n) (ite (= n 1) m (* m (** m (- n 1)))))))
  :named integer-power))
