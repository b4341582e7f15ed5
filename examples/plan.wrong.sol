status: optimal
=obj= 2340
chairs 20
tables 4
cabinets 8
