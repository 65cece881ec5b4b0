package sqlstore

// The tests that need a database are in internal/integration/sqlstore, with the drivers.

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/zipper/internal/columns"
)

func TestValuesAreBound(t *testing.T) {
	for name, want := range map[Dialect]string{
		SQLite:     `SELECT "a?""$1` + "`" + `" WHERE ? = ?`,
		PostgreSQL: `SELECT "a?""$1` + "`" + `" WHERE (SELECT $1::text) = (SELECT $2::timestamp without time zone)`,
		MySQL:      "SELECT `a?\"$1``` WHERE ? = ?",
	} {
		d := dialects[name]
		f := sqlf("SELECT %s WHERE %s", d.quote("a?\"$1`"), sqlf("%s = %s", d.text("'"), d.time(1)))
		require.Equal(t, want, d.render(f))
		require.Equal(t, []any{"'", "0001-01-01 00:00:00.000001"}, f.args)
	}
}

func TestBatchesStayWithinLimits(t *testing.T) {
	sizes := func(width, n int, text string) (sizes []int) {
		r := make(row, width)
		r[0] = columns.TextCell(text)
		for batch := range dialects[MySQL].batches(width, slices.Repeat([]row{r}, n)) {
			sizes = append(sizes, len(batch))
		}
		return sizes
	}
	require.Equal(t, []int{500, 1}, sizes(2, 501, ""))
	require.Equal(t, []int{32, 8}, sizes(1000, 40, ""))
	require.Equal(t, []int{2, 1}, sizes(1, 3, strings.Repeat("x", batchBytes/2)))
}

func TestArrays(t *testing.T) {
	require.Equal(t, `{"NULL",NULL,"\"\\,"}`, arrayOf(columns.Text, []row{{columns.TextCell("NULL")}, {{}}, {columns.TextCell(`"\,`)}}, 0))
	require.Equal(t, `{18446744073709551615}`, arrayOf(columns.Uint, []row{{columns.UintCell(math.MaxUint64)}}, 0))
}

func TestReservedNames(t *testing.T) {
	for given, stored := range map[string]string{"name_": "name_", "Version": "Version_", "version_": "version__", "xmin": "xmin_"} {
		require.Equal(t, stored, storedName(given))
		require.Equal(t, given, givenName(stored))
	}
}
