package analyzer

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

func TestFindingsAndFixes(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, analysistest.TestData(), Analyzer, "plain")
}

func TestServerFlag(t *testing.T) {
	a := newAnalyzer()
	if err := a.Flags.Set("server", "redis@6.2"); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, analysistest.TestData(), a, "old")
}
