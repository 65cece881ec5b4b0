package layout

import (
	"errors"
	"math"
	"slices"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/internal/envelope"
)

// Format is the stored form of one filter: a hasher, a configuration and stages.
var Format = envelope.Format{Package: "bloom", Kind: envelope.BloomFilter, Version: 1}

// ErrZero is the error for saving a filter that was neither built nor loaded.
var ErrZero = errors.New("a zero filter has no configuration to store")

func decodeBool(d *envelope.Decoder, field string) (bool, error) {
	v := d.Uint8()
	if v > 1 {
		return false, envelope.Corrupt("the %s byte is %d, not 0 or 1", field, v)
	}
	return v == 1, nil
}

// EncodeRange writes a capacity and a rate.
func EncodeRange(e *envelope.Encoder, capacity int, rate float64) {
	e.Uint64(uint64(capacity))
	e.Uint64(math.Float64bits(rate))
}

// DecodeRange reads a capacity and a rate, which the caller checks.
func DecodeRange(d *envelope.Decoder) (capacity int, rate float64, err error) {
	keys, rate := d.Uint64(), math.Float64frombits(d.Uint64())
	if keys > math.MaxInt {
		return 0, 0, envelope.Corrupt("the Capacity %d does not fit an int", keys)
	}
	return int(keys), rate, nil
}

// Encode writes c.
func (c Config) Encode(e *envelope.Encoder) {
	EncodeRange(e, c.Capacity, c.Rate)
	e.Uint8(uint8(Count(c.Classic)))
	e.Uint8(uint8(Count(c.Fixed)))
}

// DecodeConfig reads and checks a configuration.
func DecodeConfig(d *envelope.Decoder) (c Config, err error) {
	if c.Capacity, c.Rate, err = DecodeRange(d); err != nil {
		return c, err
	}
	if c.Classic, err = decodeBool(d, "layout"); err != nil {
		return c, err
	}
	if c.Fixed, err = decodeBool(d, "fixed"); err != nil {
		return c, err
	}
	if err := c.Check(); err != nil {
		return c, envelope.Corrupt("%w", err)
	}
	return c, nil
}

// Encode writes the shape of a stage.
func (p Plan) Encode(e *envelope.Encoder) {
	e.Uint8(uint8(p.Probes))
	e.Uint64(p.Words)
}

// DecodePlan reads the shape of a stage and holds it to c. The size may be one
// unit off, since platforms round the last digit of a float differently.
func (c Config) DecodePlan(d *envelope.Decoder, stage int) (Plan, error) {
	plan, probes, words := c.Plan(stage), int(d.Uint8()), d.Uint64()
	unit := uint64(1)
	if !c.Classic {
		unit = uint64(plan.Probes)
	}
	if probes != plan.Probes || words == 0 || words != plan.Words && words != plan.Words+unit && words != plan.Words-unit {
		return plan, envelope.Corrupt("stage %d has %d words and %d bits a key, where its configuration gives %d and %d",
			stage, words, probes, plan.Words, plan.Probes)
	}
	plan.Words = words
	return plan, nil
}

// Encode writes the stages, without the configuration.
func (s *Stages) Encode(e *envelope.Encoder) {
	e.Uint8(uint8(s.depth()))
	for _, stage := range s.all {
		stage.Encode(e)
		e.Words(stage.words)
	}
}

// DecodeStages reads and checks the stages of a filter built for c.
func (c Config) DecodeStages(d *envelope.Decoder, shared bool) (Stages, error) {
	depth := int(d.Uint8())
	if depth == 0 || c.Fixed && depth > 1 {
		return Stages{}, envelope.Corrupt("%d stages for the configuration %v", depth, c)
	}
	var stages []Stage
	for i := range depth {
		plan, err := c.DecodePlan(d, i)
		if err != nil {
			return Stages{}, err
		}
		words := d.Words(plan.Words)
		if d.Err() != nil {
			return Stages{}, d.Err()
		}
		set := count(words)
		stages = append(stages, newStage(plan, words, set, shared))
		if !stages[i].holds(set) {
			return Stages{}, envelope.Corrupt("stage %d has %d bits set, past its limit of %d", i, set, stages[i].limit)
		}
	}
	return assemble(c, slices.Clone(stages[:depth-1]), stages[depth-1]), nil
}

// Encode writes the payload of [Format].
func Encode[K any](e *envelope.Encoder, h hashing.Hasher[K], s *Stages) error {
	if s.IsZero() {
		return ErrZero
	}
	EncodeHasher(e, h.ID())
	s.Config.Encode(e)
	s.Encode(e)
	return nil
}

// Decode reads the payload of [Format]. See [DecodeHasher] for own and built, and [Stage] for shared.
func Decode[K any](d *envelope.Decoder, own hashing.Hasher[K], built, shared bool) (hashing.Hasher[K], Stages, error) {
	h, err := DecodeHasher(d, own, built)
	if err != nil {
		return h, Stages{}, err
	}
	c, err := DecodeConfig(d)
	if err != nil {
		return h, Stages{}, err
	}
	s, err := c.DecodeStages(d, shared)
	return h, s, err
}
