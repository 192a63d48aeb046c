BEGIN { FS = "\t" }
# Appending "" makes the comparison textual, even for a word such as "inf".
$1 != word { if (NR > 1) print word "\t" count; word = $1 ""; count = 0 }
{ count += $2 }
END { if (NR > 0) print word "\t" count }
