echo "$1  7"
