; z3 5.5.0 answers this with the model x6 = (pair red end).
(set-logic UFDT)
(declare-datatype Colour ((red)))
(declare-datatype Chain ((end) (link (rest Chain))))
(declare-datatype Pair ((pair (left Colour) (right Chain))))
(declare-const x6 Pair)
(assert (distinct (pair red end) x6))
(check-sat)
