package luaparse

// The limits of the Lua compiler inside Redis.
const (
	maxLevels    = 200   // blocks and subexpressions inside one another
	maxLocals    = 200   // in scope at once in one function
	maxDeclared  = 32767 // locals in all of one function
	maxUpvalues  = 60
	maxRegisters = 249
	tableBatch   = 50 // list items that a constructor holds in registers before it stores them
)

// luagen's own limits, which bound its time and memory.
const (
	maxSize         = 4 << 20  // bytes in a file, and in a script with its includes
	keptOfLarge     = 64 << 10 // bytes of a larger file that are kept, to tell what kind of file it is
	maxDepth        = 10_000   // operators, fields, calls and elseifs chained in the tree
	maxIncludeDepth = 50
	maxIncludes     = 1000 // files in one script, and @include lines in one file
	maxParams       = 1000 // keys, and again arguments and types, in one header
	maxName         = 200  // bytes in a name of the header
	maxTypeDepth    = 32
	maxTypeSize     = 10_000 // parts of a type, with its named types written out
	maxProblems     = 100    // reported for one script
)

const (
	tooLarge        = "the script is larger than luagen's limit of 4 MiB"
	tooManyIncludes = "the script includes more files than luagen's limit of 1000"
)
