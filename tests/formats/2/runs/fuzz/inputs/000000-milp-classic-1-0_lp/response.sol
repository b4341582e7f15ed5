status: optimal
=obj= 11
x0 3
x1 1
