package conf

import (
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

var formulaVariables = []string{"CPUS", "DISKS", "MEM"}

// isFormula reports whether text is a slot formula: the part of the expr
// language that computes a number from formulaVariables.
func isFormula(text string) bool {
	tree, err := parser.Parse(text)
	return err == nil && isNumeric(tree.Node)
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
