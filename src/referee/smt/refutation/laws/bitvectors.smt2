; Bit-vectors as integers.

(assert (! (forall ((v Word))
  (and (<= 0 (ubv_to_int v)) (< (ubv_to_int v) MODULUS)))
  :named unsigned))

(assert (! (forall ((v Word) (w Word))
  (= (= v w) (= (ubv_to_int v) (ubv_to_int w))))
  :named unsigned-injective))

(assert (! (forall ((v Word))
  (= (sbv_to_int v)
     (ite (< (* 2 (ubv_to_int v)) MODULUS) (ubv_to_int v) (- (ubv_to_int v) MODULUS))))
  :named signed))

(assert (! (forall ((v Word) (n Int))
  (=> (= v ((_ int_to_bv WIDTH) n)) (= (ubv_to_int v) (mod n MODULUS))))
  :named wrapped))

(assert (! (forall ((v Word) (w Word))
  (and (= (bvult v w) (< (ubv_to_int v) (ubv_to_int w)))
       (= (bvult w v) (< (ubv_to_int w) (ubv_to_int v)))))
  :named unsigned-order))

(assert (! (forall ((v Word) (w Word))
  (and (= (bvslt v w) (< (sbv_to_int v) (sbv_to_int w)))
       (= (bvslt w v) (< (sbv_to_int w) (sbv_to_int v)))))
  :named signed-order))

(assert (! (forall ((v Word) (w Word))
  (let ((n (+ (ubv_to_int v) (ubv_to_int w))))
    (= (ubv_to_int (bvadd v w)) (ite (< n MODULUS) n (- n MODULUS)))))
  :named word-sum))

(assert (! (forall ((v Word) (w Word))
  (let ((n (- (ubv_to_int v) (ubv_to_int w))))
    (= (ubv_to_int (bvsub v w)) (ite (>= n 0) n (+ n MODULUS)))))
  :named word-difference))

(assert (! (forall ((v Word))
  (= (ubv_to_int (bvneg v)) (ite (> (ubv_to_int v) 0) (- MODULUS (ubv_to_int v)) 0)))
  :named word-negation))

(assert (! (forall ((v Word))
  (= (ubv_to_int (bvnot v)) (- MODULUS 1 (ubv_to_int v))))
  :named word-complement))

(assert (! (forall ((v Word) (w Word))
  (= (ubv_to_int (bvmul v w)) (mod (* (ubv_to_int v) (ubv_to_int w)) MODULUS)))
  :named word-product))

(assert (! (forall ((v Word) (w Word))
  (=> (> (ubv_to_int w) 0) (= (ubv_to_int (bvudiv v w)) (div (ubv_to_int v) (ubv_to_int w)))))
  :named word-quotient))

(assert (! (forall ((v Word) (w Word))
  (=> (> (ubv_to_int w) 0) (= (ubv_to_int (bvurem v w)) (mod (ubv_to_int v) (ubv_to_int w)))))
  :named word-remainder))

; What the circuit of a wide division hides.

(assert (! (forall ((v Word) (w Word))
  (= v (bvadd (bvmul (bvudiv v w) w) (bvurem v w))))
  :named word-division))

(assert (! (forall ((v Word) (w Word))
  (and (bvule (bvurem v w) v)
       (or (= w (_ bv0 WIDTH)) (and (bvult (bvurem v w) w) (bvule (bvudiv v w) v)))))
  :named word-division-bounds))

; Two such circuits on equal words agree, which is hard to see from their bits.

(assert (! (forall ((v Word) (w Word) (x Word) (y Word))
  (=> (and (= v x) (= w y)) (= (bvmul v w) (bvmul x y))))
  :named same-bvmul))

(assert (! (forall ((v Word) (w Word) (x Word) (y Word))
  (=> (and (= v x) (= w y)) (= (bvudiv v w) (bvudiv x y))))
  :named same-bvudiv))

(assert (! (forall ((v Word) (w Word) (x Word) (y Word))
  (=> (and (= v x) (= w y)) (= (bvurem v w) (bvurem x y))))
  :named same-bvurem))

(assert (! (forall ((v Word) (w Word) (x Word) (y Word))
  (=> (and (= v x) (= w y)) (= (bvsdiv v w) (bvsdiv x y))))
  :named same-bvsdiv))

(assert (! (forall ((v Word) (w Word) (x Word) (y Word))
  (=> (and (= v x) (= w y)) (= (bvsrem v w) (bvsrem x y))))
  :named same-bvsrem))
