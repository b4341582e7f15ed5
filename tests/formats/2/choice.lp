Minimize
 obj: [ 2 x^2 + 4 x * y + 4 y^2 ] / 2
Subject To
 r: x + y >= 1
Bounds
 x free
 y free
SOS
 s: S1:: x:1 y:2
End
