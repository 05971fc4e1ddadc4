using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace SuperServer.Tests
{
    /// <summary>Runs the public static method that the first argument names, as Class.Method, with the other arguments.</summary>
    static class Program
    {
        static int Main(string[] args)
        {
            // Players' computers write numbers in all sorts of ways, and none of that may reach the wire.
            var odd = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            (odd.NumberFormat.NumberDecimalSeparator, odd.NumberFormat.NegativeSign) = (",", "~");
            CultureInfo.DefaultThreadCurrentCulture = odd;
            string[] name = args[0].Split('.');
            try
            {
                MethodInfo method = Type.GetType("SuperServer.Tests." + name[0], true).GetMethod(name[1]);
                (method.Invoke(null, args.Skip(1).ToArray<object>()) as Task)?.GetAwaiter().GetResult();
                return 0;
            }
            catch (Exception e)
            {
                Console.Error.WriteLine(e);
                return 1;
            }
        }
    }

    static class Check
    {
        public static void That(bool holds, string what)
        {
            if (!holds) throw new InvalidOperationException("not so: " + what);
        }

        public static void Equal<T>(T got, T want) => That(EqualityComparer<T>.Default.Equals(got, want), $"got {got}, want {want}");

        public static T Throws<T>(Action action, string what) where T : Exception
        {
            try
            {
                action();
            }
            catch (T e)
            {
                return e;
            }
            throw new InvalidOperationException($"no {typeof(T).Name}: {what}");
        }
    }
}
