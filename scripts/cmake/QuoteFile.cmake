# Run with cmake -DFILE=NAME -P. Writes NAME.h, which holds that file as a string literal.
file(READ ${FILE} text)
file(WRITE ${FILE}.h "R\"embedded(${text})embedded\"\n")
