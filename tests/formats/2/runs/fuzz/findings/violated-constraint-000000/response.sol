status: optimal
=obj= 0
x0 1
