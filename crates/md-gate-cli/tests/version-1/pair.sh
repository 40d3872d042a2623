# Takes two words, and crashes if neither is one.
while IFS= read -r line; do
  first=${line#*\"first\":\"}; first=${first%\",\"second\"*}
  second=${line#*\"second\":\"}; second=${second%\"\}}
  bad=
  for value in "$first" "$second"; do
    case $value in ''|*[!a-zA-Z]*) bad=x$bad ;; esac
  done
  case $bad in
    xx) echo '{"crashed":"no word"}' ;;
    x) echo '{"rejected":"not a word"}' ;;
    *) printf '{"markdown":"%s%s"}\n' "$first" "$second" ;;
  esac
done
