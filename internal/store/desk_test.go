package store

import (
	"math"
	"strconv"
	"testing"
)

func TestAKeyThatIsTakenFailsItsWholeCommit(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z := f.zone("town")
		first := Receipt{Job: "grant", Key: "a", Digest: "d", Answer: `{"é":1}`, At: 5}
		f.commit(&z, Commit{Receipts: []Receipt{first, {Job: "grant", Key: "a "}, {Job: "grant", Key: "A"}, {Job: "other", Key: "a"}}})
		wantIs(t, f.Commit(t.Context(), nextCommit(z, Commit{Values: valuesOf("gems", "1"), Receipts: []Receipt{{Job: "grant", Key: "a"}}})), ErrRefused)
		wantEqual(t, f.zone("town").Values, valuesOf())
		found, err := f.Receipts(t.Context(), "grant", "a")
		succeed(t, err)
		wantEqual(t, found, []Receipt{first})
	})
}

func TestOnlyOldReceiptsArePurged(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z, c := f.zone("town"), Commit{}
		for at := range receiptsPerPurge + 10 {
			c.Receipts = append(c.Receipts, Receipt{Job: "grant", Key: strconv.Itoa(at), At: int64(at)})
		}
		f.commit(&z, c)
		succeed(t, f.PurgeReceipts(t.Context(), receiptsPerPurge+5))
		for at, want := range map[int]int{0: 0, receiptsPerPurge + 4: 0, receiptsPerPurge + 5: 1} {
			found, err := f.Receipts(t.Context(), "grant", strconv.Itoa(at))
			succeed(t, err)
			wantEqual(t, len(found), want)
		}
	})
}

func TestAnOfflineEditCrossesNoLoadAndNoCommit(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z, ana := f.zone("town"), f.character("ana")
		f.commit(&z, Commit{Characters: []CharacterChange{setting(ana, "gold", "1")}})
		edit := func(epoch uint64) error {
			return f.EditCharacter(t.Context(), ana.ID, epoch, func(values map[string]string) (Edit, error) {
				return Edit{Character: ana.ID, Key: "gold", Was: values["gold"], Value: "2", Reason: "é"}, nil
			})
		}
		epoch, err := f.CharacterEpoch(t.Context(), ana.ID)
		succeed(t, err)
		ana = f.character("ana")
		wantIs(t, edit(epoch), ErrLoaded)
		succeed(t, edit(ana.Epoch))
		wantIs(t, f.Commit(t.Context(), nextCommit(z, Commit{Characters: []CharacterChange{setting(ana, "gold", "3")}})), ErrRefused)
		wantEqual(t, f.character("ana").Values, valuesOf("gold", "2"))
		edits, err := f.s.Edits(t.Context(), ana.ID, "", math.MaxInt64, 10)
		succeed(t, err)
		wantEqual(t, edits, []Edit{{ID: 1, Character: ana.ID, Key: "gold", Was: "1", Value: "2", Reason: "é"}})
	})
}

func TestCharactersAreFoundByTheStartOfTheirNames(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		for _, name := range []string{"Évelyn", "Éva", "Eva", "a_b", "axb"} {
			f.character(name)
		}
		for _, c := range [][3]string{{"éV", "", "ÉvaÉvelyn"}, {"é", "ÉVA", "Évelyn"}, {"a_", "", "a_b"}, {"%", "", ""}, {"", "axb", "EvaÉva"}} {
			found, err := f.s.CharactersByPrefix(t.Context(), c[0], c[1], 2)
			succeed(t, err)
			names := ""
			for _, one := range found {
				names += one.Name
			}
			wantEqual(t, names, c[2])
		}
	})
}

func TestOnlyFailingJobsThatDoNotRunAreHastened(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z := f.zone("town")
		f.commit(&z, Commit{Jobs: []Job{{Name: "a", Due: 1}, {Name: "a", Due: 1}, {Name: "b", Due: 1}, {Name: "a", Due: 900}}})
		due, _, err := f.DueJobs(t.Context(), 1, nil, 10)
		succeed(t, err)
		var c Commit
		for _, job := range due {
			c.JobRuns = append(c.JobRuns, JobRun{job, &Job{Due: 900, Failures: 1, Error: "no"}})
		}
		f.commit(&z, c)
		hastened, err := f.HastenJobs(t.Context(), JobChoice{Name: "a"}, 5, []uint64{due[0].ID})
		succeed(t, err)
		wantEqual(t, hastened, []Job{{ID: due[1].ID, Due: 900}})
		failing, err := f.s.FailingJobs(t.Context(), JobChoice{}, 0, 10)
		succeed(t, err)
		var times []int64
		for _, job := range failing {
			times = append(times, job.Due)
		}
		wantEqual(t, times, []int64{900, 5, 900})
	})
}
