package javascript

import (
	"strings"
	"unicode/utf8"

	"github.com/nodefit/nodefit/internal/read/pulumi/expr"
)

// maxRun limits the tokens in an unfinished expression, with those that hold it.
const maxRun = 20 * expr.MaxDepth

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// tokenEnd returns the end of the token at an offset. A sum of strings is one, because esbuild joins them.
func tokenEnd(text string, start int) int {
	end := simpleTokenEnd(text, start)
	for start < len(text) && isQuote(text[start]) {
		plus := skipSpace(text, end)
		if !strings.HasPrefix(text[plus:], "+") {
			break
		}
		if start = skipSpace(text, plus+1); start < len(text) && isQuote(text[start]) {
			end = simpleTokenEnd(text, start)
		}
	}
	return end
}

func simpleTokenEnd(text string, i int) int {
	switch {
	case i >= len(text):
		return len(text)
	case text[i] == '`':
		return templateEnd(text, i)
	case isQuote(text[i]):
		return stringEnd(text, i)
	case !isWord(text[i]):
		return i + 1
	}
	isNumber := '0' <= text[i] && text[i] <= '9'
	for i < len(text) && (isWord(text[i]) || isNumber && text[i] == '.') {
		i++
	}
	return i
}

// stringEnd takes a quote that its line does not close, as in a regular expression, for a token of its own.
func stringEnd(text string, start int) int {
	for i := start + 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[start]:
			return i + 1
		}
	}
	return start + 1
}

func templateEnd(text string, start int) int {
	// open has a backtick for each template that is open, and a brace for each substitution or object.
	open := []byte{'`'}
	i := start + 1
	for ; i < len(text) && len(open) > 0; i++ {
		switch c, inText := text[i], open[len(open)-1] == '`'; {
		case inText && c == '\\':
			i++
		case inText && c == '`', !inText && c == '}':
			open = open[:len(open)-1]
		case inText && strings.HasPrefix(text[i:], "${"):
			open, i = append(open, '{'), i+1
		case inText:
		case c == '`' || c == '{':
			open = append(open, c)
		case isQuote(c):
			i = stringEnd(text, i) - 1
		}
	}
	return min(i, len(text))
}

// skipSpace skips white space and comments.
func skipSpace(text string, i int) int {
	for i < len(text) {
		closer := "\n"
		switch rest := text[i:]; {
		case rest[0] <= ' ':
			i++
			continue
		case strings.HasPrefix(rest, "/*"):
			closer = "*/"
		case !strings.HasPrefix(rest, "//"):
			return i
		}
		length := strings.Index(text[i+2:], closer)
		if length < 0 {
			return len(text)
		}
		i += 2 + length + len(closer)
	}
	return i
}

// overNested returns the offset at which a text nests too deeply. esbuild and
// goja recurse without a limit, and Go cannot recover from a full stack.
func overNested(text string) (int, bool) {
	type level struct {
		run        int
		inTemplate bool
	}
	var open []level
	run := 0
	for i := skipSpace(text, 0); i < len(text); {
		end := i + 1
		if text[i] != '`' {
			end = simpleTokenEnd(text, i)
		}
		run++
		inTemplate := false
		switch text[i:end] {
		case "(", "[", "{":
			open = append(open, level{run: run})
		case ")", "]", "}":
			if last := len(open) - 1; last >= 0 {
				run, inTemplate, open = open[last].run, open[last].inTemplate, open[:last]
			}
		case "`":
			inTemplate = true
		case ",", ";", "const", "let", "var", "export", "import", "case":
			if strings.HasPrefix(text[skipSpace(text, end):], "else") {
				break
			}
			if run = 0; len(open) > 0 {
				run = open[len(open)-1].run
			}
		}
		if inTemplate {
			if end = templateTextEnd(text, end); text[end-1] == '{' {
				open = append(open, level{run, true})
			}
		}
		if len(open) > expr.MaxDepth || run > maxRun {
			return i, true
		}
		i = skipSpace(text, end)
	}
	return 0, false
}

// templateTextEnd returns the offset after the backtick or "${" that ends a part of a template.
func templateTextEnd(text string, i int) int {
	for ; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			return i + 1
		case strings.HasPrefix(text[i:], "${"):
			return i + 2
		}
	}
	return len(text)
}
