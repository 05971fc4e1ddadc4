package store

import (
	"math"
	"strings"
	"testing"
)

func (f fixture) instance(run Instance, kept bool) Zone {
	f.t.Helper()
	z, err := f.LoadInstance(f.ctx, run, kept)
	succeed(f.t, err)
	return z
}

func TestAnInstanceIsStoredWithItsFareAndLeavesNoRow(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		town, run := f.zone("town"), Instance{Zone: "crypt#1.1", Serial: 1<<40 + 1, Map: "crypt", Key: "party:🐉 "}
		other := Instance{Zone: "crypt#1.10", Serial: 1<<40 + 10, Map: "crypt", Key: "party:🐉"}
		wantIs(t, f.Commit(f.ctx, nextCommit(town, Commit{Instances: []Instance{run}, JobRuns: []JobRun{{}}})), ErrRefused)
		wantEqual(t, f.count("ss_instances"), 0)
		f.commit(&town, Commit{Instances: []Instance{other, run}})
		z, beside, values := f.instance(run, false), f.instance(other, false), valuesOf()
		for _, key := range numbered("k", 2*purgeRows) {
			values[key] = "1"
		}
		f.commit(&beside, Commit{Values: valuesOf("a", "1")})
		f.commit(&z, Commit{Values: values, Stage: Closed})
		// Neither a traveller who was on the way nor its own next commit opens it again.
		f.commit(&town, Commit{Instances: []Instance{run}})
		f.commit(&z, Commit{})
		z = f.instance(run, false)
		wantEqual(t, z, Zone{Name: run.Zone, Epoch: 2, Commit: 2, Values: values, Stage: Closed})
		f.commit(&z, Commit{Stage: Ended})
		run.Stage = Ended
		wantEqual(t, f.start().Instances, []Instance{run, other})

		for range 2 {
			succeed(t, f.PurgeInstance(f.ctx, run.Zone))
		}
		wantIs(t, f.Commit(f.ctx, nextCommit(z, Commit{Values: values})), ErrRefused)
		wantEqual(t, f.start().Instances, []Instance{other})
		wantEqual(t, [2]int{f.count("ss_zones"), f.count("ss_zone_values")}, [2]int{2, 1})
	})
}

func TestKeptValuesPassToTheNextRunUnderTheSameKey(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		name, key := strings.Repeat("m", MaxZoneName), strings.Repeat("k", MaxInstanceKey-1)
		z := f.instance(Instance{Zone: "house#1.1", Map: name, Key: key + "k"}, true)
		f.commit(&z, Commit{Kept: z.Kept, Values: valuesOf("chair", "1", "bed", "2")})
		f.commit(&z, Commit{Kept: z.Kept, Values: valuesOf("bed", ""), Stage: Ended})
		succeed(t, f.PurgeInstance(f.ctx, z.Name))
		wantEqual(t, f.instance(Instance{Zone: "house#1.2", Map: name, Key: key + "k"}, true).Values, valuesOf("chair", "1"))
		wantEqual(t, f.instance(Instance{Zone: "house#1.3", Map: name, Key: key + "K"}, true).Values, valuesOf())
		wantEqual(t, f.instance(Instance{Zone: "shed#1.4", Map: "shed", Key: key + "k"}, true).Values, valuesOf())
	})
}

func TestAReturnPointStaysUntilItIsChanged(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z, ana, bo := f.zone("town"), f.character("Ána"), f.character("bo")
		inside, back := Location{Zone: "crypt#1.1", X: 1}, Location{"🏰 town", 0.1 + 0.2, -2, 3, 4}
		returning := func(to *Location) CharacterChange {
			return CharacterChange{ID: ana.ID, Epoch: ana.Epoch, Location: inside, Return: to}
		}
		f.commit(&z, Commit{Characters: []CharacterChange{returning(&back), setting(ana, "gold", "1")}})
		f.commit(&z, Commit{Characters: []CharacterChange{returning(nil)}})
		wantIs(t, f.Commit(f.ctx, nextCommit(z, Commit{Characters: []CharacterChange{returning(&Location{Zone: "town", X: math.Inf(1)})}})), ErrRefused)
		ana = f.character("ána")
		wantEqual(t, ana.Return, back)
		wantEqual(t, f.character("bo").Return, Location{})

		want := []Profile{{ID: ana.ID, Account: 1, Name: "Ána", Zone: inside.Zone, Return: back.Zone}}
		for _, find := range []func() ([]Profile, error){
			func() ([]Profile, error) { return f.Profiles(f.ctx, []uint64{99, ana.ID, math.MaxUint64}) },
			func() ([]Profile, error) { return f.ProfilesNamed(f.ctx, "ÁNA") },
		} {
			found, err := find()
			succeed(t, err)
			wantEqual(t, found, want)
		}
		for id, want := range map[uint64]map[string]string{ana.ID: valuesOf("gold", "1"), bo.ID: valuesOf(), 99: nil} {
			values, err := f.ReadCharacter(f.ctx, id)
			succeed(t, err)
			wantEqual(t, values, want)
		}

		f.commit(&z, Commit{Characters: []CharacterChange{returning(&Location{})}})
		wantEqual(t, f.count("ss_returns"), 0)
	})
}
