# Fills in the man page from the program's own --help, so that the two cannot drift apart.
# Usage: awk -v program=PATH -v version=VERSION -f manual.awk warpcheck.1.in

function roff(text,    result, i, c) {
  for (i = 1; i <= length(text); i++) {
    c = substr(text, i, 1)
    result = result (c in escapes ? escapes[c] : c)
  }
  return "\\&" result
}

function item(name, value, text) {
  return ".TP\n\\fB" roff(name) "\\fR" (value == "" ? "" : " \\fI" roff(value) "\\fR") "\n" roff(text) "\n"
}

# "  warpcheck NAME OPERANDS SUMMARY". The summary is the first lower-case word from its column on.
function add_command(line,    words, start, operands) {
  split(line, words)
  match(substr(line, SUMMARY_COLUMN - 1), / [a-z]/)
  start = SUMMARY_COLUMN - 1 + RSTART
  operands = substr(line, 1, start - 1)
  sub(/^  warpcheck [^ ]+ +/, "", operands)
  sub(/ +$/, "", operands)
  commands = commands item(words[2], operands, substr(line, start))
  if (words[2] !~ /^-/ && !seen[words[2]]++)
    note_options_of(words[2])
}

function note_options_of(command,    call, line, words) {
  call = program " " command " --help"
  while ((call | getline line) > 0)
    if (line ~ /^  --/ && split(line, words))
      takers[words[1]] = takers[words[1]] ", " command
  close(call)
}

# "  --NAME VALUE   TEXT". Two blanks after the name mean that it takes no value.
function add_option(line,    words) {
  split(substr(line, 3), words, /[ ]/)
  sub(/^  [^ ]+ [^ ]* +/, "", line)
  options = options item(words[1], words[2], line) ".br\n" roff("For " substr(takers[words[1]], 3) ".") "\n"
}

BEGIN {
  SUMMARY_COLUMN = 50
  escapes["\\"] = "\\e"; escapes["-"] = "\\-"; escapes["`"] = "\\(ga"; escapes["^"] = "\\(ha"
  while (((program " --help") | getline line) > 0)
    if (line ~ /^  warpcheck / && notes == "")
      add_command(line)
    else if (line ~ /^  --/)
      add_option(line)
    else if (commands != "" && options == "" && line !~ /^(Options of .*)?$/)
      notes = notes (last ~ /\.$|^$|^ / || line ~ /^ / ? ".PP\n" : "") roff(last = line) "\n"
  if (commands == "" || options == "") {
    print "manual.awk: " program " --help lists no commands or no options" >"/dev/stderr"
    exit 1
  }
}

$0 == "@COMMANDS@" { printf "%s%s", commands, notes; next }
$0 == "@OPTIONS@" { printf "%s", options; next }
{ sub(/@VERSION@/, version); print }
