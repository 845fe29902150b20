"""Finding the checks in a script, and making each one report when it runs.

A check is an `assert`, a call such as `assert_allclose(...)`, an `if` that raises or exits with a failure,
or an exit status that is worked out, as in `sys.exit(0 if ... else 1)`. One that could not fail, such as
`assert True`, is not a check.
"""

import ast
import secrets
from collections import defaultdict
from dataclasses import dataclass
from types import CodeType

_PLAIN_CALLS = {"bool", "int", "float", "all", "any", "len", "abs"}
_EXITS = {"exit", "quit", "SystemExit"}


@dataclass(frozen=True)
class Instrumented:
    code: CodeType
    hook: str
    """The name by which the code calls the harness."""
    checks: set[int]
    assertions: set[int]
    """Their lines. An assertion is a check that must never fail, even where the error is caught."""


def instrument(source: str, name: str) -> Instrumented:
    """Raises `SyntaxError`, or `ValueError` and `RecursionError` for what Python cannot parse at all."""
    tree = ast.parse(source, name)
    marker = _Marker(_Givens(tree), _returned_statuses(tree))
    code = compile(ast.fix_missing_locations(marker.visit(tree)), name, "exec", dont_inherit=True, optimize=0)
    return Instrumented(code, marker.hook, marker.checks, marker.assertions)


class _Givens:
    """Tells what is true or false by the way it is written, without anything being worked out."""

    def __init__(self, tree: ast.Module) -> None:
        self._values: dict[str, list[ast.expr | None]] = defaultdict(list)
        nodes = list(ast.walk(tree))
        assigned = {
            target: node.value for node in nodes if isinstance(node, ast.Assign) for target in node.targets
        }
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._values[node.id].append(assigned.get(node))
            elif isinstance(node, ast.FunctionDef):
                self._bind(node, [call for call in calls if _called(call) == node.name])

    def _bind(self, function: ast.FunctionDef, calls: list[ast.Call]) -> None:
        """So that `check(True)` is seen through as well."""
        for position, parameter in enumerate(function.args.args):
            for call in calls:
                named = (keyword.value for keyword in call.keywords if keyword.arg == parameter.arg)
                self._values[parameter.arg].append(next(iter(call.args[position:] or named), None))

    def is_literal(self, node: ast.expr, seen: frozenset[str] = frozenset()) -> bool:
        match node:
            case ast.Constant():
                return True
            case ast.Name(id=name) if name not in seen and (values := self._values.get(name)):
                first, alike = values[0], len({value and ast.dump(value) for value in values}) == 1
                # A list may have been filled since.
                if first is None or isinstance(first, ast.List):
                    return False
                return alike and self.is_settled(first, seen | {name})
            case ast.UnaryOp(operand=operand):
                return self.is_literal(operand, seen)
            case ast.List(elts=parts) | ast.Tuple(elts=parts):
                return all(self.is_literal(part, seen) for part in parts)
            case ast.Call(func=ast.Name(id=name), args=parts) if name in _PLAIN_CALLS:
                return all(self.is_literal(part, seen) for part in parts)
        return False

    def is_settled(self, node: ast.expr, seen: frozenset[str] = frozenset()) -> bool:
        match node:
            case ast.Compare(left=left, comparators=others):
                return self.say_nothing([left, *others], seen)
            case ast.BoolOp(op=ast.Or(), values=parts):
                return any(self.is_settled(part, seen) for part in parts)
            case ast.BoolOp(values=parts):
                return all(self.is_settled(part, seen) for part in parts)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self.is_settled(operand, seen)
        return self.is_literal(node, seen)

    def say_nothing(self, sides: list[ast.expr], seen: frozenset[str] = frozenset()) -> bool:
        """Whether the things compared are all literals, or all the same expression."""
        same = len(sides) > 1 and len({ast.dump(side) for side in sides}) == 1
        return same or all(self.is_settled(side, seen) for side in sides)


class _Marker(ast.NodeTransformer):
    def __init__(self, givens: _Givens, statuses: set[ast.Return]) -> None:
        self._givens, self._statuses = givens, statuses
        self.hook = f"_tally_{secrets.token_hex(4)}"
        self.checks: set[int] = set()
        self.assertions: set[int] = set()

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        # `assert (x == y, "why")` tests a tuple, which is always true.
        if not (isinstance(node.test, ast.Tuple) or self._givens.is_settled(node.test)):
            self.assertions.add(node.lineno)
            node.test = self._counted(node.test, node.lineno, True)
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        in_body, in_else = (any(map(self._is_failure, branch)) for branch in (node.body, node.orelse))
        tests_something = not self._givens.is_settled(node.test) and "__name__" not in ast.dump(node.test)
        if in_body != in_else and tests_something:
            node.test = self._counted(node.test, node.lineno, in_else)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = _called(node)
        if isinstance(node.func, ast.Attribute | ast.Name) and name.startswith("assert"):
            return node if self._givens.say_nothing(node.args[:2]) else self._counted(node, node.lineno, None)
        if name in _EXITS and node.args:
            node.args[0] = self._status(node.args[0], node.lineno)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node in self._statuses and node.value:
            node.value = self._status(node.value, node.lineno)
        return self.generic_visit(node)

    def _status(self, status: ast.expr, line: int) -> ast.expr:
        match status:
            case ast.IfExp(body=ast.Constant(value=a), orelse=ast.Constant(value=b)) if bool(a) == bool(b):
                return status
            case ast.Call(func=ast.Name(id="int" | "bool" | "len"), args=[test]) | ast.IfExp(test=test):
                return status if self._givens.is_settled(test) else self._counted(status, line, False)
            case ast.UnaryOp() | ast.Compare() if not self._givens.is_settled(status):
                return self._counted(status, line, False)
        return status

    def _is_failure(self, statement: ast.stmt) -> bool:
        """Whether it raises, or exits with something other than success."""
        match statement:
            case ast.Raise(exc=ast.Call() as call) | ast.Expr(ast.Call() as call) if _called(call) in _EXITS:
                return any(not isinstance(status, ast.Constant) or bool(status.value) for status in call.args)
            case ast.Return(value=ast.Constant(value=status)):
                return bool(status) and statement in self._statuses
            case ast.Assert(test=ast.Constant(value=holds)):
                return not holds
        return isinstance(statement, ast.Raise)

    def _counted(self, value: ast.expr, line: int, wanted: bool | None) -> ast.expr:
        self.checks.add(line)
        arguments = [ast.Constant(line), value, ast.Constant(wanted)]
        return ast.copy_location(ast.Call(ast.Name(self.hook, ast.Load()), arguments, []), value)


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def _returned_statuses(tree: ast.Module) -> set[ast.Return]:
    """The returns of a function whose result is the exit status, as in `sys.exit(main())`."""
    nodes = list(ast.walk(tree))
    exits = (node for node in nodes if isinstance(node, ast.Call) and _called(node) in _EXITS)
    names = {_called(status) for call in exits for status in call.args if isinstance(status, ast.Call)}
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.name in names)
    return {node for function in functions for node in ast.walk(function) if isinstance(node, ast.Return)}
