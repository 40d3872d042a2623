# Takes letters and bars. Only the narrow table shows its note, and leaves the bars as they are.
while IFS= read -r line; do
  note=${line#*\"note\":\"}; note=${note%\",\"wide\"*}
  case $note in
    ''|*[!a-zA-Z\|]*) echo '{"rejected":"not letters and bars"}'; continue ;;
  esac
  case $line in *true\}) note=none ;; esac
  printf '{"markdown":"| Key | Note |\\n|---|---|\\n| one | %s |\\n"}\n' "$note"
done
