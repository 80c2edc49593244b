cksum | sed "s/ .*//"
