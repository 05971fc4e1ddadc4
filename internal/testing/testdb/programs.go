package testdb

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

// commands returns how to fill a data folder and how to serve it.
func commands(t testing.TB, kind Kind, dir string) (install, serve []string) {
	t.Helper()
	// Small, and without fsync: what is written survives a killed server, and
	// no test cuts the power.
	flags := []string{
		"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir,
		"--innodb-buffer-pool-size=64M", "--innodb-flush-method=nosync", "--innodb-doublewrite=0",
		"--innodb-use-native-aio=0", "--performance-schema=OFF", "--skip-log-bin",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--user=root")
	}
	if kind == KindMariaDB {
		const advice = "install MariaDB (apt install mariadb-server)"
		flags = append(flags, "--innodb-log-file-size=48M")
		serve = append([]string{testtool.Need(t, "mariadbd", advice)}, flags...)
		install = append([]string{testtool.Need(t, "mariadb-install-db", advice)}, flags...)
		return append(install, "--auth-root-authentication-method=normal", "--skip-test-db"), serve
	}
	flags = append([]string{findMySQL(t)}, append(flags, "--innodb-redo-log-capacity=32M")...)
	install = append(append(install, flags...), "--initialize-insecure")
	return install, append(flags, "--mysqlx=OFF")
}

func findMySQL(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("SUPERSERVER_TEST_MYSQLD"); path != "" {
		return path
	}
	return MySQLProgram(t, "mysqld",
		"install MySQL 8.4 (conda-forge has mysql-server) and put it on PATH or in SUPERSERVER_TEST_MYSQLD")
}

// MySQLProgram is testtool.Need that passes over MariaDB, which installs programs of the same names.
func MySQLProgram(t testing.TB, program, install string) string {
	t.Helper()
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), "/usr/sbin") {
		if !filepath.IsAbs(dir) {
			continue
		}
		path := filepath.Join(dir, program)
		if out, err := exec.Command(path, "--version").Output(); err == nil && !bytes.Contains(out, []byte("MariaDB")) {
			return path
		}
	}
	testtool.Missing(t, "MySQL's "+program, install)
	return ""
}
