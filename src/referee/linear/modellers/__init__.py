"""Problems and answers that Python objects hold, one library to a module."""
