package main

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The ratios at the chart's edges. Any beyond are drawn on the edge.
const lowestDrawn, highestDrawn = 0.25, 128

// drawChart plots each comparison as a dot, in one row for each package.
func (r *results) drawChart(path string) error {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	p := plot.New()
	var rows []string
	var wins, losses, means plotter.XYs
	for _, g := range slices.Backward(r.groups) {
		ratios := g.ratios()
		if len(ratios) == 0 {
			continue
		}
		row := float64(len(rows))
		rows = append(rows, fmt.Sprintf("  %s  %.1f×", g.name, geometricMean(ratios)))
		means = append(means, plotter.XY{X: geometricMean(ratios), Y: row})
		for i, ratio := range ratios {
			// Golden-ratio steps spread the dots evenly over the row's height.
			_, scatter := math.Modf(float64(i) * math.Phi)
			dot := plotter.XY{X: min(max(ratio, lowestDrawn), highestDrawn), Y: row + (scatter-0.5)/2}
			if ratio < 1 {
				losses = append(losses, dot)
			} else {
				wins = append(wins, dot)
			}
		}
	}
	if len(rows) == 0 {
		return fmt.Errorf("nothing to draw in %s: no benchmark was timed beside a peer", path)
	}

	bottom, top := -0.5, float64(len(rows))-0.5
	p.Add(
		&plotter.Line{XYs: plotter.XYs{{X: 1, Y: bottom}, {X: 1, Y: top}}, LineStyle: plotter.DefaultLineStyle},
		dots(wins, color.NRGBA{R: 31, G: 119, B: 180, A: 150}, 2.5, draw.CircleGlyph{}),
		dots(losses, color.NRGBA{R: 230, G: 110, B: 20, A: 200}, 2.5, draw.CircleGlyph{}),
		dots(means, color.Black, 4.5, draw.PyramidGlyph{}),
	)
	p.NominalY(rows...)
	p.Title.Text = "Times as fast as the fastest peer: a dot for each benchmark, a triangle for the geometric mean"
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, doublingTicks()
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = lowestDrawn, highestDrawn, bottom, top
	return p.Save(22*vg.Centimeter, vg.Length(len(rows)+2)*vg.Centimeter, path)
}

func dots(points plotter.XYs, c color.Color, radius vg.Length, shape draw.GlyphDrawer) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: c, Radius: radius, Shape: shape}}
}

func doublingTicks() plot.ConstantTicks {
	var ticks plot.ConstantTicks
	for x := lowestDrawn; x <= highestDrawn; x *= 2 {
		ticks = append(ticks, plot.Tick{Value: x, Label: fmt.Sprintf("%g×", x)})
	}
	ticks[0].Label, ticks[len(ticks)-1].Label = "≤"+ticks[0].Label, "≥"+ticks[len(ticks)-1].Label
	return ticks
}
