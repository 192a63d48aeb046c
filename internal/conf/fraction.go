package conf

import (
	"fmt"
	"math/big"
	"strings"
)

// A Fraction is an exact decimal number. Its zero value is 0.
type Fraction struct {
	exact *big.Rat // never changed once set
}

// ParseFraction reads a decimal number as Java writes it: 0.8, .5, 1e-1 or 0.8f.
func ParseFraction(text string) (Fraction, error) {
	decimal := text
	if strings.LastIndexAny(text, "fFdD") == len(text)-1 && text != "" {
		decimal = text[:len(text)-1]
	}
	// big.Rat would also take 1/2, 0x1p-1 and 1_0.
	if strings.Trim(decimal, "0123456789.eE+-") == "" {
		if exact, ok := new(big.Rat).SetString(decimal); ok {
			return Fraction{exact}, nil
		}
	}
	return Fraction{}, fmt.Errorf("%q is not a decimal number", text)
}

func (f Fraction) rat() *big.Rat {
	if f.exact == nil {
		return new(big.Rat)
	}
	return f.exact
}

// Float returns the nearest float64.
func (f Fraction) Float() float64 {
	nearest, _ := f.rat().Float64()
	return nearest
}

// CeilOf returns this share of n, rounded up. It is exact: 0.55 of 100 is 55,
// where floating point gives 56.
func (f Fraction) CeilOf(n int) int {
	// Div rounds down, so round the negation and negate again.
	product := new(big.Int).Mul(f.rat().Num(), big.NewInt(int64(-n)))
	return -int(product.Div(product, f.rat().Denom()).Int64())
}

func (f Fraction) within(low, high int64) bool {
	return f.rat().Cmp(big.NewRat(low, 1)) >= 0 && f.rat().Cmp(big.NewRat(high, 1)) <= 0
}
