package conf

import (
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

var formulaVariables = []string{"CPUS", "DISKS", "MEM"}

// FormulaInputs are the values of a slot formula's variables.
type FormulaInputs struct {
	CPUs, Disks int
	MemoryMB    int64 // MEM is this in GiB
}

// EvaluateFormula computes a slot formula in exact arithmetic, and truncates
// the result.
func EvaluateFormula(text string, in FormulaInputs) (int, error) {
	formula := parseFormula(text)
	if formula == nil {
		return 0, errors.New("it is not a formula")
	}
	e := evaluator{values: []*big.Rat{big.NewRat(int64(in.CPUs), 1), big.NewRat(int64(in.Disks), 1), big.NewRat(in.MemoryMB, 1024)}}
	exact := e.number(formula)
	whole := new(big.Int).Quo(exact.Num(), exact.Denom())
	switch {
	case e.dividedByZero:
		return 0, errors.New("it divides by zero")
	case whole.BitLen() > 31:
		return 0, errors.New("its result is too large")
	}
	return int(whole.Int64()), nil
}

// An evaluator computes trees that isNumeric accepts. The expr library's own
// would make 0.29*100 into 28.
type evaluator struct {
	values        []*big.Rat // of formulaVariables
	dividedByZero bool
}

func (e *evaluator) number(node ast.Node) *big.Rat {
	result := new(big.Rat)
	switch node := node.(type) {
	case *ast.IntegerNode:
		result.SetInt64(int64(node.Value))
	case *ast.FloatNode:
		result.SetString(strconv.FormatFloat(node.Value, 'g', -1, 64))
	case *ast.IdentifierNode:
		result.Set(e.values[slices.Index(formulaVariables, node.Value)])
	case *ast.UnaryNode:
		result = e.number(node.Node)
		if node.Operator == "-" {
			result.Neg(result)
		}
	case *ast.ConditionalNode:
		if e.holds(node.Cond.(*ast.BinaryNode)) {
			return e.number(node.Exp1)
		}
		return e.number(node.Exp2)
	case *ast.BinaryNode:
		switch left, right := e.number(node.Left), e.number(node.Right); {
		case node.Operator == "+":
			result.Add(left, right)
		case node.Operator == "-":
			result.Sub(left, right)
		case node.Operator == "*":
			result.Mul(left, right)
		case right.Sign() == 0:
			e.dividedByZero = true
		default:
			result.Quo(left, right)
		}
	}
	return result
}

func (e *evaluator) holds(comparison *ast.BinaryNode) bool {
	trueOperators := [][]string{{"<", "<=", "!="}, {"<=", "==", ">="}, {">", ">=", "!="}}
	order := e.number(comparison.Left).Cmp(e.number(comparison.Right))
	return slices.Contains(trueOperators[order+1], comparison.Operator)
}

// parseFormula returns nil unless text is a slot formula: the part of the expr
// language that computes a number from formulaVariables.
func parseFormula(text string) ast.Node {
	tree, err := parser.Parse(text)
	if err != nil || !isNumeric(tree.Node) {
		return nil
	}
	return tree.Node
}

func isNumeric(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.IntegerNode, *ast.FloatNode:
		return true
	case *ast.IdentifierNode:
		return slices.Contains(formulaVariables, node.Value)
	case *ast.UnaryNode:
		return (node.Operator == "-" || node.Operator == "+") && isNumeric(node.Node)
	case *ast.ConditionalNode:
		return isOperation(node.Cond, "<", "<=", ">", ">=", "==", "!=") && isNumeric(node.Exp1) && isNumeric(node.Exp2)
	}
	return isOperation(node, "+", "-", "*", "/")
}

// isOperation reports whether node applies one of the operators to two numbers.
func isOperation(node ast.Node, operators ...string) bool {
	binary, ok := node.(*ast.BinaryNode)
	return ok && slices.Contains(operators, binary.Operator) && isNumeric(binary.Left) && isNumeric(binary.Right)
}
