# Installs what .ci/run needs and the machine lacks. Debian's packages go to the
# system; Go tools and conda-forge's packages go to $tools.
tools=${ASHLAR_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ashlar-tools}

# install_debian PROGRAM PACKAGE
install_debian() {
  command -v "$1" >/dev/null && return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  [[ -n ${apt_updated:-} ]] || "${apt[@]}" update
  apt_updated=1
  "${apt[@]}" install -y --no-install-recommends "$2" >/dev/null
}

# install_go_tool PACKAGE VERSION
install_go_tool() {
  local dir=$tools/${1##*/}@$2
  [[ -x $dir/${1##*/} ]] || GOWORK=off GOBIN=$dir go install "$1@$2"
  PATH=$dir:$PATH
}

install_servers() {
  PATH=$PATH:/usr/sbin
  install_debian redis-server redis-server
  install_debian memcached memcached
  install_debian mariadbd mariadb-server
  compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || install_debian postgres postgresql
  # Debian has no MySQL.
  export ASHLAR_MYSQLD=${ASHLAR_MYSQLD:-$tools/mysql/bin/mysqld}
  [[ -x $ASHLAR_MYSQLD ]] || micromamba create -y -q -p "$tools/mysql" -c conda-forge mysql-server
}
