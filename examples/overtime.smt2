; Two people cannot cover 24 hours if neither works more than 9.
(set-logic QF_LIA)
(declare-const early Int)
(declare-const late Int)
(assert (! (= (+ early late) 24) :named whole-day))
(assert (! (<= early 9) :named early-limit))
(assert (! (<= late 9) :named late-limit))
(assert (! (>= late 6) :named late-minimum))
(check-sat)
