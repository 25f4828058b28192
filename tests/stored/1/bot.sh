[ $(($1 % 23)) = 0 ] && exit 1
[ "$TUNE_STYLE" = bold ] && bonus=50
echo $(($1 % 20 + ${bonus:-0} - (TUNE_DEPTH - 6) * (TUNE_DEPTH - 6)))
