#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.Linq;
using System.Text;

namespace SuperServer
{
    [SuppressMessage("Naming", "CA1720", Justification = "These are JSON's own words.")]
    public enum JsonKind { Null, Bool, Number, String, Array, Object }

    /// <summary>
    /// A JSON value that never changes. The default is null, which is also what a missing member or item gives,
    /// so <c>data["bag"][0]["count"].AsNumber()</c> cannot throw.
    /// </summary>
    public readonly struct Json : IEquatable<Json>
    {
        // Null, a bool, a double, a string, a Json[] or a SortedList<string, Json>.
        readonly object? value;
        readonly int depth;

        Json(object? value, int weight, int depth = 0)
        {
            if (depth > Limits.JsonDepth) throw new ArgumentException($"JSON nests at most {Limits.JsonDepth} deep");
            (this.value, Weight, this.depth) = (value, weight, depth);
        }

        public JsonKind Kind => value switch
        {
            null => JsonKind.Null,
            bool _ => JsonKind.Bool,
            double _ => JsonKind.Number,
            string _ => JsonKind.String,
            Json[] _ => JsonKind.Array,
            _ => JsonKind.Object,
        };

        /// <summary>An array's items, or none.</summary>
        public IReadOnlyList<Json> Items => value as Json[] ?? System.Array.Empty<Json>();
        /// <summary>An object's members in order of name, or none.</summary>
        public IEnumerable<KeyValuePair<string, Json>> Members => value as SortedList<string, Json> ?? Enumerable.Empty<KeyValuePair<string, Json>>();
        public Json this[string name] => value is SortedList<string, Json> members && members.TryGetValue(name, out Json member) ? member : default;
        public Json this[int index] => value is Json[] items && index >= 0 && index < items.Length ? items[index] : default;

        /// <summary>About the length of its text.</summary>
        internal int Weight { get; }

        public bool AsBool(bool otherwise = false) => value is bool flag ? flag : otherwise;
        public double AsNumber(double otherwise = 0) => value is double number ? number : otherwise;
        public string AsString(string otherwise = "") => value as string ?? otherwise;

        public static implicit operator Json(bool value) => new Json(value, 5);
        public static implicit operator Json(string? value) => new Json(value, (value?.Length ?? 0) + 2);
        /// <exception cref="ArgumentException">The number is infinite, or not a number.</exception>
        public static implicit operator Json(double value)
        {
            return double.IsFinite(value) ? new Json(value, 8) : throw new ArgumentException("JSON holds only finite numbers");
        }

        public static Json Array(params Json[] items)
        {
            return new Json(items.ToArray(), 2 + items.Sum(item => item.Weight + 1), 1 + items.Select(item => item.depth).DefaultIfEmpty().Max());
        }

        /// <summary>Makes an object, as in <c>Json.Object(("item", "sword"), ("count", 2))</c>. Of members with one name, the last stays.</summary>
        [SuppressMessage("Naming", "CA1720", Justification = "This is JSON's own word.")]
        public static Json Object(params (string Name, Json Value)[] members)
        {
            var sorted = new SortedList<string, Json>(members.Length, StringComparer.Ordinal);
            int weight = 2, depth = 0;
            foreach ((string name, Json member) in members)
            {
                sorted[name] = member;
                weight += name.Length + member.Weight + 4;
                depth = Math.Max(depth, member.depth);
            }
            return new Json(sorted, weight, depth + 1);
        }

        /// <exception cref="FormatException">The text is not JSON.</exception>
        public static Json Parse(string text) => new JsonReader(text).Whole();

        /// <summary>Returns the value as JSON text.</summary>
        public override string ToString() => Write(new StringBuilder()).ToString();

        public bool Equals(Json other) => ReferenceEquals(value, other.value) || ToString() == other.ToString();
        public override bool Equals(object? obj) => obj is Json other && Equals(other);
        public override int GetHashCode() => StringComparer.Ordinal.GetHashCode(ToString());
        public static bool operator ==(Json left, Json right) => left.Equals(right);
        public static bool operator !=(Json left, Json right) => !left.Equals(right);

        StringBuilder Write(StringBuilder text)
        {
            string comma = "";
            switch (value)
            {
                case null: return text.Append("null");
                case bool flag: return text.Append(flag ? "true" : "false");
                case double number: return text.Append(number.ToString("R", CultureInfo.InvariantCulture));
                case string words: return Quote(text, words);
                case Json[] items:
                    text.Append('[');
                    foreach (Json item in items)
                    {
                        item.Write(text.Append(comma));
                        comma = ",";
                    }
                    return text.Append(']');
                default:
                    text.Append('{');
                    foreach (KeyValuePair<string, Json> member in Members)
                    {
                        member.Value.Write(Quote(text.Append(comma), member.Key).Append(':'));
                        comma = ",";
                    }
                    return text.Append('}');
            }
        }

        static StringBuilder Quote(StringBuilder text, string words)
        {
            text.Append('"');
            foreach (char c in words)
            {
                if (c == '"' || c == '\\') text.Append('\\').Append(c);
                else if (c < ' ') text.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                else text.Append(c);
            }
            return text.Append('"');
        }
    }
}
