# shellcheck shell=bash
# Sourced by the scripts beside it, which set $home. It finds docberg's jar and, in a checkout,
# keeps it up to date. Written for bash 3.2, which macOS has.

: "${home:?}"
if [[ -f $home/pom.xml ]]; then built=$home/target; else built=$home; fi
jar=$built/docberg.jar
# The Maven profile that builds the jar, unless that is for Spark 4.1.
profile=

# fail STATUS MESSAGE
fail() {
  echo "$2" >&2
  exit "$1"
}

# try_lock PATH: a link to our process id, which is atomic everywhere. A dead holder's lock is void.
try_lock() {
  local holder
  if holder=$(readlink "$1") && ! kill -0 "$holder" 2>/dev/null; then
    rm -f "$1"
  fi
  ln -s $$ "$1" 2>/dev/null
}

# A build that stops halfway leaves a fresh jar without its dependencies, hence the marker.
needs_build() {
  [[ ! -f $jar || (-z $profile && ! -d $built/lib) || -e $built/build$profile.unfinished ]] ||
    [[ -n $(find "$home/pom.xml" "$home/src/main" -newer "$jar" -print) ]]
}

build_if_needed() {
  if [[ $built == "$home" ]] || ! needs_build; then return; fi
  command -v mvn >/dev/null || fail 1 "Cannot build docberg: mvn is not on PATH. Install Maven."
  if ! mkdir -p "$built" || [[ ! -w $built ]]; then
    fail 1 "Cannot build docberg: $built cannot be written."
  fi
  until try_lock "$built/build.lock"; do sleep 1; done
  if needs_build; then
    echo "Building docberg. The first build downloads Spark and takes a few minutes." >&2
    touch "$built/build$profile.unfinished"
    # Without jansi.noreset, Debian's Maven prints escape codes even in batch mode.
    if ! (cd "$home" && MAVEN_OPTS="${MAVEN_OPTS:-} -Djansi.noreset=true" \
      mvn --batch-mode --quiet ${profile:+"-P$profile"} -Dmaven.test.skip -Dassembly.skipAssembly \
        package) </dev/null >&2; then
      rm -f "$built/build.lock"
      fail 1 "Cannot build docberg: Maven failed, as shown above."
    fi
    rm -f "$built/build$profile.unfinished"
  fi
  rm -f "$built/build.lock"
}

# Sets $jar and $profile for the Spark in SPARK_HOME. An unknown Spark gets a jar that says so.
choose_jar() {
  local core
  [[ -x ${SPARK_HOME:-}/bin/spark-submit ]] ||
    fail 2 "Cannot find spark-submit: set SPARK_HOME to an installation of Spark 3.5, 4.0 or 4.1."
  for core in "$SPARK_HOME"/jars/spark-core_*.jar; do
    if [[ ${core##*/} =~ ^spark-core_[0-9.]+-(3\.5|4\.0)\. ]]; then
      profile=spark-${BASH_REMATCH[1]}
      jar=$built/docberg-$profile.jar
    fi
  done
  [[ -f $jar || $built != "$home" ]] ||
    fail 1 "Cannot run on the Spark in $SPARK_HOME: $jar is missing. Build it with mvn ${profile:+-P$profile }package, and copy it there."
}

# add_properties FILE: passes the file on, over the cluster's defaults, which Spark would drop for it.
add_properties() {
  local file=$1 defaults=${SPARK_CONF_DIR:-$SPARK_HOME/conf}/spark-defaults.conf
  if [[ $profile != spark-3.5 ]]; then
    submit+=(--load-spark-defaults)
  elif [[ -f $defaults && -f $1 && -r $1 ]]; then
    # Spark 3.5 reads one file. It may hold keys, so only we can read it, and it ends when we do.
    file=$(mktemp "${TMPDIR:-/tmp}/docberg-properties.XXXXXX")
    (
      trap '' HUP INT TERM
      while kill -0 $$; do sleep 1; done
      rm -f "$file"
    ) </dev/null >/dev/null 2>&1 &
    { cat "$defaults" && printf '\n\n' && cat "$1"; } >"$file"
  fi
  submit+=(--properties-file "$file")
}

# spark_submit_options WORD...: sets $submit to the words that spark-submit must see itself.
spark_submit_options() {
  local properties=
  submit=()
  while (($#)) && [[ $1 != -- ]]; do
    case $1 in
      --master=* | --conf=*) submit+=("${1%%=*}" "${1#*=}") ;;
      --properties-file=*) properties=${1#*=} ;;
      --master | --conf | --properties-file)
        (($# > 1)) || fail 2 "Cannot run: $1 needs a value."
        if [[ $1 == --properties-file ]]; then properties=$2; else submit+=("$1" "$2"); fi
        shift
        ;;
    esac
    shift
  done
  if [[ -n $properties ]]; then add_properties "$properties"; fi
}

# exec_spark_submit CLASS WORD...
exec_spark_submit() {
  choose_jar
  spark_submit_options "${@:2}"
  build_if_needed
  export SPARK_DRIVER_MEMORY=${SPARK_DRIVER_MEMORY:-$memory}
  exec "$SPARK_HOME/bin/spark-submit" --class "$1" ${submit[@]+"${submit[@]}"} "$jar" "${@:2}"
}

memory=${DOCBERG_MEMORY:-2g}
[[ $memory =~ ^[1-9][0-9]*[mMgG]$ ]] ||
  fail 2 "Cannot use '$memory' for DOCBERG_MEMORY: expected a size such as 1500m or 8g."

# Java takes the encoding of arguments and file names from the locale; cron and containers set none.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) [[ $OSTYPE == darwin* ]] || export LC_ALL=C.UTF-8 ;;
esac
