Maximize
 obj: + 0 x0
Subject To
 r0: + 1 x0 <= 0
End
