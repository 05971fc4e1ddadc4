#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace SuperServer
{
    /// <summary>Reads one JSON text. netstandard2.1 has no reader of its own.</summary>
    sealed class JsonReader
    {
        readonly string text;
        int at;

        public JsonReader(string text) => this.text = text;

        char Next => at < text.Length ? text[at] : '\0';

        /// <summary>Takes an empty text for null, and likewise one that is not JSON.</summary>
        public static Json Lenient(string text)
        {
            try
            {
                return text.Length == 0 ? default : Json.Parse(text);
            }
            catch (FormatException)
            {
                return default;
            }
        }

        public Json Whole()
        {
            Json value = Value(0);
            SkipSpace();
            return at == text.Length ? value : throw Expected("the end");
        }

        Json Value(int depth)
        {
            SkipSpace();
            if (Next == '"') return Text();
            if (Next != '[' && Next != '{') return Take("null") ? default(Json) : Take("true") ? true : Take("false") ? false : (Json)Number();
            if (depth == Limits.JsonDepth) throw Expected($"at most {Limits.JsonDepth} levels of nesting");
            if (Take("[")) return Json.Array(List("]", () => Value(depth + 1)));
            at++;
            return Json.Object(List("}", () => (Text(), TakeMark(":") ? Value(depth + 1) : throw Expected("a colon"))));
        }

        T[] List<T>(string end, Func<T> item)
        {
            if (TakeMark(end)) return Array.Empty<T>();
            var items = new List<T>();
            do items.Add(item());
            while (TakeMark(","));
            return TakeMark(end) ? items.ToArray() : throw Expected("a comma or " + end);
        }

        string Text()
        {
            if (!TakeMark("\"")) throw Expected("a string");
            var words = new StringBuilder();
            while (!Take("\""))
            {
                if (Next < ' ') throw Expected("a closing quote");
                words.Append(Take("\\") ? Escape() : text[at++]);
            }
            return words.ToString();
        }

        char Escape()
        {
            int simple = "\"\\/bfnrt".IndexOf(Next);
            if (simple >= 0)
            {
                at++;
                return "\"\\/\b\f\n\r\t"[simple];
            }
            if (!Take("u") || at + 4 > text.Length) throw Expected("an escape");
            int code = 0;
            for (int end = at + 4; at < end; at++) code = 16 * code + (Uri.IsHexDigit(Next) ? Uri.FromHex(Next) : throw Expected("a hex digit"));
            return (char)code;
        }

        double Number()
        {
            int start = at;
            Take("-");
            if (!Take("0")) Digits("a value");
            if (Take(".")) Digits("a digit");
            if (Take("e") || Take("E"))
            {
                if (!Take("+")) Take("-");
                Digits("a digit");
            }
            bool fits = double.TryParse(text.AsSpan(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture, out double number);
            return fits && double.IsFinite(number) ? number : throw Expected("a smaller number");
        }

        void Digits(string what)
        {
            int start = at;
            while (Next >= '0' && Next <= '9') at++;
            if (at == start) throw Expected(what);
        }

        void SkipSpace()
        {
            while (Next is ' ' or '\t' or '\r' or '\n') at++;
        }

        bool TakeMark(string mark)
        {
            SkipSpace();
            return Take(mark);
        }

        bool Take(string word)
        {
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
            at += word.Length;
            return true;
        }

        FormatException Expected(string what) => new FormatException($"not JSON: expected {what} at character {at + 1}");
    }
}
