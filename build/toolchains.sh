# shellcheck shell=bash
# Sourced by test.sh, for the small projects of test/lab/gates/languages.test.ts. Each `need_` function fails if it can't
# provide its language. The tests have no HOME and no network, so each links to the programs behind a version manager's
# shims, and fetches what its project depends on. The folder `LANGUAGE/bin` is made last, and marks it as ready.
toolchains=$VANTAGE_TEST_TOOLS/toolchains

# link_programs LANGUAGE PROGRAM...
link_programs() {
  mkdir -p "$toolchains/$1/bin" && ln -sf "${@:2}" "$toolchains/$1/bin/"
}

need_python() {
  local folder=$toolchains/python python wheel name
  rm -rf "${folder:?}/bin"
  python_is_suitable || need_debian python3-venv
  python_is_suitable && python=$(python3 -c 'import os, sys; print(os.path.realpath(sys.executable))') || return
  if ! grep -qsxF "$python" "$folder/fetched.txt"; then
    note "Fetching pytest into $folder"
    rm -rf "$folder"
    python3 -m venv "$folder/venv" &&
      "$folder/venv/bin/pip" download --quiet --disable-pip-version-check --dest "$folder/wheels" \
        "$(grep '^pytest==' build/python-tools.txt)" >&2 || return
    rm -rf "$folder/venv"
    # A package index is a page of links for each name.
    for wheel in "$folder"/wheels/*.whl; do
      wheel=${wheel##*/}
      name=$(tr 'A-Z_.' 'a-z--' <<<"${wheel%%-*}")
      mkdir -p "$folder/index/$name"
      echo "<!DOCTYPE html><a href=\"../../wheels/$wheel\">$wheel</a>" >"$folder/index/$name/index.html"
    done
    echo "$python" >"$folder/fetched.txt"
  fi
  mkdir "$folder/bin" && ln -s "$python" "$folder/bin/python3"
}

need_go() {
  local root
  rm -rf "${toolchains:?}/go/bin"
  have go || need_debian golang-go
  have go && root=$(go env GOROOT) || return
  # With an empty cache, each run would spend most of its time compiling the standard library.
  GOCACHE=$toolchains/go/cache go test -run '^$' container/ring >/dev/null && link_programs go "$root/bin/go"
}

need_rust() {
  local root
  rm -rf "$toolchains/rust"
  have cargo || need_debian cargo
  have cc || need_debian gcc libc6-dev
  have cargo && have cc && root=$(rustc --print sysroot) && link_programs rust "$root"/bin/{cargo,rustc,rustdoc}
}

need_maven() {
  local folder=$toolchains/maven wanted
  rm -rf "${folder:?}/bin"
  have javac || need_debian default-jdk-headless
  have mvn || need_debian maven
  have javac && have mvn || return
  # Each Maven has its own default versions of the plugins.
  wanted=$(mvn --batch-mode --version | grep 'Apache Maven' && cat test/fixtures/maven/pom.xml) || return
  if [ "$wanted" != "$(cat "$folder/fetched.txt" 2>/dev/null)" ]; then
    note "Fetching Maven's plugins and JUnit into $folder"
    rm -rf "$folder"
    mkdir -p "$folder" && cp -R test/fixtures/maven "$folder/project" &&
      mvn --batch-mode --quiet --file "$folder/project" "-Dmaven.repo.local=$folder/repository" verify >&2 || return
    rm -rf "$folder/project"
    # These tie each file to the mirror in this user's settings, which the tests don't read.
    find "$folder/repository" -name _remote.repositories -delete
    echo "$wanted" >"$folder/fetched.txt"
  fi
  link_programs maven "$(command -v mvn)" "$(command -v java)"
}
