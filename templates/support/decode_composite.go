package support

import "fmt"

// luaOptional decodes nil, false and a missing element as a nil pointer.
func luaOptional[T any](decode func(any) (T, error)) func(any) (*T, error) {
	return func(reply any) (*T, error) {
		if reply == nil || reply == false || reply == (luaMissing{}) {
			return nil, nil
		}
		v, err := decode(reply)
		return &v, err
	}
}

func luaList[T any](decode func(any) (T, error)) func(any) ([]T, error) {
	return func(reply any) ([]T, error) {
		items, ok := luaItems(reply)
		if !ok {
			return nil, &luaMismatch{want: "an array", got: reply}
		}
		list := make([]T, len(items))
		for i, item := range items {
			var err error
			if list[i], err = decode(item); err != nil {
				return nil, luaWithin(fmt.Sprintf("[%d]", i), err)
			}
		}
		return list, nil
	}
}

func luaMap[T any](decode func(any) (T, error)) func(any) (map[string]T, error) {
	return func(reply any) (map[string]T, error) {
		items, ok := luaItems(reply)
		if !ok || len(items)%2 != 0 {
			return nil, &luaMismatch{want: "an array of field, value pairs", got: reply}
		}
		m := make(map[string]T, len(items)/2)
		for i := 0; i < len(items); i += 2 {
			key, ok := luaText(items[i])
			if !ok {
				return nil, &luaMismatch{want: "a string as each field name", got: items[i]}
			}
			v, err := decode(items[i+1])
			if err != nil {
				return nil, luaWithin(fmt.Sprintf("[%.64q]", key), err)
			}
			m[key] = v
		}
		return m, nil
	}
}

func luaStruct[T any](decode func(luaFields) (T, error)) func(any) (T, error) {
	return func(reply any) (T, error) {
		items, ok := luaItems(reply)
		if !ok {
			var zero T
			return zero, &luaMismatch{want: "an array", got: reply}
		}
		return decode(luaFields{items: items})
	}
}

// luaFlat decodes one array as a list of structs with width fields each.
func luaFlat[T any](width int, decode func(luaFields) (T, error)) func(any) ([]T, error) {
	return func(reply any) ([]T, error) {
		items, ok := luaItems(reply)
		if !ok || len(items)%width != 0 {
			return nil, &luaMismatch{want: fmt.Sprintf("an array with %d elements to each record", width), got: reply}
		}
		list := make([]T, len(items)/width)
		for i := range list {
			var err error
			if list[i], err = decode(luaFields{items: items[i*width : (i+1)*width]}); err != nil {
				return nil, luaWithin(fmt.Sprintf("[%d]", i), err)
			}
		}
		return list, nil
	}
}

// luaFields hands out the elements of an array in order, and keeps the first error.
type luaFields struct {
	items []any
	taken int
	first error
}

// luaField decodes the next element.
func luaField[T any](f *luaFields, name string, decode func(any) (T, error)) T {
	var item any = luaMissing{}
	if f.taken < len(f.items) {
		item = f.items[f.taken]
	}
	f.taken++
	v, err := decode(item)
	if err != nil && f.first == nil {
		f.first = luaWithin("."+name, err)
	}
	return v
}

// finish returns the first field's error, or one for elements that no field took.
func (f *luaFields) finish() error {
	if f.first == nil && f.taken < len(f.items) {
		return &luaMismatch{want: fmt.Sprintf("an array no longer than %d", f.taken), got: f.items}
	}
	return f.first
}
