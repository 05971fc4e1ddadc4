#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace SuperServer
{
    /// <summary>An entity's properties are an object, or null if there are none. In a change, a null member is one that is gone.</summary>
    static class Properties
    {
        public static Json Merge(Json old, Json changed)
        {
            if (changed.Kind != JsonKind.Object) return old;
            var touched = new HashSet<string>(changed.Members.Select(member => member.Key));
            return From(old.Members.Where(member => !touched.Contains(member.Key))
                .Concat(changed.Members.Where(member => member.Value.Kind != JsonKind.Null))
                .Select(member => (member.Key, member.Value)));
        }

        /// <summary>Returns the change that makes old into next.</summary>
        public static Json Difference(Json old, Json next)
        {
            return From(old.Members.Concat(next.Members).Where(member => old[member.Key] != next[member.Key]).Select(member => (member.Key, next[member.Key])));
        }

        static Json From(IEnumerable<(string, Json)> members) => members.ToArray() is { Length: > 0 } some ? Json.Object(some) : default;
    }
}
