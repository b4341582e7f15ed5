(set-option :print-success true)
; success
(set-option :produce-models true)
; success
(set-logic QF_LIA)
; success
(declare-const early Int)
; success
(declare-const late Int)
; success
(declare-const night Int)
; success
(define-fun legal ((hours Int)) Bool (and (>= hours 6) (<= hours 9)))
; success
(assert (! (= (+ early late night) 24) :named whole-day))
; success
(assert (! (and (legal early) (legal late) (legal night)) :named legal-hours))
; success
(assert (! (< night early) :named short-night))
; success
(check-sat)
; sat
(get-model)
; (
;   (define-fun early () Int 9)
;   (define-fun late () Int 9)
;   (define-fun night () Int 6)
; )
(exit)
; success
; [exited with status 0]
