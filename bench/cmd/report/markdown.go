package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func (r *results) markdown() string {
	var page strings.Builder
	s := r.setting
	fmt.Fprintf(&page, "## Summary\n\n%s, %s cores, %s/%s, %s, on %s. Medians of %s interleaved rounds of at least %s.\n\n",
		s["cpu"], s["cores"], s["goos"], s["goarch"], s["go"], s["date"], s["rounds"], s["benchtime"])
	page.WriteString("| Package | Comparisons | Geometric mean | Lowest | Below 1 |\n|---|--:|--:|--:|--:|\n")
	var all []float64
	for _, g := range r.groups {
		page.WriteString(summaryRow(g.name, g.ratios()))
		all = append(all, g.ratios()...)
	}
	page.WriteString(summaryRow("all", all))

	for _, g := range r.groups {
		var races, figures []string
		for _, c := range g.comparisons {
			if c.isRace() {
				races = append(races, c.raceRow())
			} else {
				figures = append(figures, c.figureRow())
			}
		}
		fmt.Fprintf(&page, "\n## %s\n", g.name)
		page.WriteString(table("| Work | Ashlar | Ratio | Against each peer, fastest first |\n|---|--:|--:|---|", races))
		page.WriteString(table("| Figure | Unit | Values |\n|---|---|---|", figures))
	}
	return page.String()
}

func table(header string, rows []string) string {
	if len(rows) == 0 {
		return ""
	}
	return "\n" + header + "\n" + strings.Join(rows, "\n") + "\n"
}

func summaryRow(name string, ratios []float64) string {
	if len(ratios) == 0 {
		return ""
	}
	slices.Sort(ratios)
	losses, _ := slices.BinarySearch(ratios, 1)
	return fmt.Sprintf("| %s | %d | %s | %s | %d |\n", name, len(ratios), digits(geometricMean(ratios)), digits(ratios[0]), losses)
}

func (c *comparison) raceRow() string {
	ours, peers := c.sides()
	var each []string
	for _, peer := range peers {
		ratio := peer.median() / ours.median()
		text := peer.name + " " + digits(ratio)
		switch {
		case ratio < peer.target:
			text += fmt.Sprintf(" (**misses** %g)", peer.target)
		case peer.target > 0:
			text += fmt.Sprintf(" (meets %g)", peer.target)
		}
		each = append(each, text)
	}
	overFastest := peers[0].median() / ours.median()
	return fmt.Sprintf("| %s | %s | %s | %s |", c.work, duration(ours.median()), digits(overFastest), strings.Join(each, ", "))
}

func (c *comparison) figureRow() string {
	var each []string
	for _, who := range c.contenders {
		each = append(each, who.name+" "+significant(who.median(), 4))
	}
	return fmt.Sprintf("| %s | %s | %s |", c.work, c.unit, strings.Join(each, ", "))
}

func duration(nanoseconds float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if nanoseconds < 1000 {
			return digits(nanoseconds) + " " + unit
		}
		nanoseconds /= 1000
	}
	return digits(nanoseconds) + " s"
}

func digits(x float64) string { return significant(x, 3) }

// significant writes x with no exponent, and n significant digits or all of its whole part.
func significant(x float64, n int) string {
	if x == 0 {
		return "0"
	}
	whole := int(math.Floor(math.Log10(math.Abs(x)))) + 1
	return strconv.FormatFloat(x, 'f', max(0, n-whole), 64)
}
