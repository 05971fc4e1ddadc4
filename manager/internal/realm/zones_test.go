package realm

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

func TestOnlyPlainDataCrossesZones(t *testing.T) {
	var check func(path string, of reflect.Type)
	check = func(path string, of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.UnsafePointer, reflect.Interface, reflect.Func, reflect.Chan:
			t.Errorf("%s is a %s", path, of)
		case reflect.Map:
			check(path+" key", of.Key())
			fallthrough
		case reflect.Slice, reflect.Array:
			check(path+"[]", of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				check(path+"."+field.Name, field.Type)
			}
		}
	}
	for _, crossing := range []any{traveller{}, zone.Publication{}, zone.Notification{}, store.Post{}, store.Object{}, store.Job{}, store.Instance{}} {
		check(fmt.Sprintf("%T", crossing), reflect.TypeOf(crossing))
	}
}
