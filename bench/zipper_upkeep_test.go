package bench

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"testing"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

func BenchmarkZipperImport(b *testing.B) {
	h := zipperNewHistory(100_000, 0, zipperIntKey)
	versions := slices.Collect(h.table().All())
	newRand(6).Shuffle(len(versions), func(i, j int) { versions[i], versions[j] = versions[j], versions[i] })
	want := func() int64 { return int64(h.table().Len()) }
	compare(b, "keys=1e5/order=shuffled",
		ours(zipperSumming(len(versions), want, func() int64 {
			var table zipper.Table[int64, zipperValue]
			if table.Import(zipperUnfailing(slices.Values(versions))) != nil {
				return -1
			}
			return int64(table.Len())
		})),
		peer("map", zipperSumming(len(versions), want, func() (open int64) {
			m := zipperMap[int64, zipperValue]{}
			for _, v := range versions {
				m[v.Key] = append(m[v.Key], zipperVersion[zipperValue]{v.Value, v.From, v.To})
			}
			for _, list := range m {
				slices.SortFunc(list, func(a, b zipperVersion[zipperValue]) int { return a.from.Compare(b.from) })
				for i := 1; i < len(list); i++ {
					if list[i].from.Before(list[i-1].to) {
						return -1
					}
				}
				if list[len(list)-1].to.Equal(zipper.Forever) {
					open++
				}
			}
			return open
		})))
}

func BenchmarkZipperPrune(b *testing.B) {
	const n = 100_000
	h, horizon := zipperNewHistory(n, 0, zipperIntKey), zipperDay(5)
	// pruning times the function that fresh returns with a new copy of the history.
	pruning := func(fresh func() func() int) func(*testing.B) {
		return func(b *testing.B) {
			var watch zipperStopwatch
			h.table()
			h.obvious()
			for b.Loop() {
				prune := fresh()
				watch.time(n, func() {
					if dropped := prune(); dropped != 5*n/50 {
						b.Fatal("dropped", dropped)
					}
				})
			}
			watch.report(b)
		}
	}
	compare(b, "keys=1e5",
		ours(pruning(func() func() int {
			table := h.table().Clone()
			return func() int {
				dropped, _ := table.Prune(horizon) // the count is checked
				return dropped
			}
		})),
		peer("map", pruning(func() func() int {
			m := zipperMap[int64, zipperValue]{}
			for key, versions := range h.obvious() {
				m[key] = slices.Clone(versions)
			}
			return func() (dropped int) {
				for key, versions := range m {
					kept := slices.DeleteFunc(versions, func(v zipperVersion[zipperValue]) bool { return !v.to.After(horizon) })
					if len(kept) < len(versions) {
						m[key], dropped = kept, dropped+len(versions)-len(kept)
					}
				}
				return dropped
			}
		})))
}

func BenchmarkZipperCSV(b *testing.B) {
	const n = 50_000
	rows, cfg := zipperEmployees(n).first, csvio.Config{Key: []string{"id"}}
	var file, out bytes.Buffer
	zipperMust(b, csvio.WriteRows(&file, zipper.Rows(rows), cfg))
	// records passes each row but the header to visit, and sums the results.
	records := func(visit func(header, cells []string) int64) (sum int64) {
		parser := csv.NewReader(bytes.NewReader(file.Bytes()))
		header, _ := parser.Read() // a failure shows in the sum
		parser.ReuseRecord = true
		for cells, err := parser.Read(); err != io.EOF; cells, err = parser.Read() {
			sum += visit(header, cells)
		}
		return sum
	}

	salaries := func() int64 { return n * (n - 1) / 2 }
	compare(b, "call=ReadRows/type=struct",
		ours(zipperSumming(n, salaries, func() (sum int64) {
			for row, err := range csvio.ReadRows[int64, zipperValue](bytes.NewReader(file.Bytes()), cfg) {
				if err != nil {
					return -1
				}
				sum += row.Value.Salary
			}
			return sum
		})),
		peer("encoding-csv", zipperSumming(n, salaries, func() int64 {
			return records(func(_, cells []string) int64 {
				row := zipper.Row[int64, zipperValue]{Value: zipperValue{Name: cells[1], City: cells[2]}}
				row.Key, _ = strconv.ParseInt(cells[0], 10, 64)
				row.Value.Salary, _ = strconv.ParseInt(cells[3], 10, 64)
				row.Value.Level, _ = strconv.ParseInt(cells[4], 10, 64)
				return row.Value.Salary
			})
		})))

	nameBytes := func() int64 { return int64(n * len(rows[0].Value.Name)) }
	var kept map[string]string
	compare(b, "call=ReadRows/type=Record",
		ours(zipperSumming(n, nameBytes, func() (sum int64) {
			for row, err := range csvio.ReadRows[string, zipper.Record](bytes.NewReader(file.Bytes()), cfg) {
				if err != nil {
					return -1
				}
				name, _ := row.Value.Get("name")
				sum += int64(len(name))
			}
			return sum
		})),
		peer("encoding-csv", zipperSumming(n, nameBytes, func() int64 {
			return records(func(header, cells []string) int64 {
				kept = make(map[string]string, len(cells))
				for i, name := range header[1:] {
					kept[name] = cells[i+1]
				}
				return int64(len(kept["name"]))
			})
		})))

	size := func() int64 { return int64(file.Len()) }
	compare(b, "call=WriteRows/type=struct",
		ours(zipperSumming(n, size, func() int64 {
			out.Reset()
			_ = csvio.WriteRows(&out, zipper.Rows(rows), cfg) // a failure shows in the size
			return int64(out.Len())
		})),
		peer("encoding-csv", zipperSumming(n, size, func() int64 {
			out.Reset()
			w := csv.NewWriter(&out)
			_ = w.Write([]string{"id", "name", "city", "salary", "level"})
			for _, row := range rows {
				v := row.Value
				_ = w.Write([]string{strconv.FormatInt(row.Key, 10), v.Name, v.City,
					strconv.FormatInt(v.Salary, 10), strconv.FormatInt(v.Level, 10)})
			}
			w.Flush()
			return int64(out.Len())
		})))
}
