using System;
using System.Linq;
using System.Reflection;

namespace SuperServer.Tests
{
    static class Api
    {
        /// <summary>Prints a line for each public type and member. Parameters' names count, since a caller may use them.</summary>
        public static void List()
        {
            foreach (Type type in typeof(Client).Assembly.GetExportedTypes())
            {
                string kind = type.IsEnum ? "enum" : type.IsValueType ? "struct" : type.IsSealed ? "sealed class" : "class";
                Console.WriteLine($"{type.Name}: {kind} {type.FullName} : {Name(type.BaseType)}");
                foreach (Type offered in type.GetInterfaces().Except(type.BaseType.GetInterfaces()).Where(i => i.IsVisible)) Console.WriteLine($"{type.Name}: is {Name(offered)}");
                foreach (MemberInfo member in type.GetMembers(BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly))
                {
                    string? line = member switch
                    {
                        FieldInfo { IsLiteral: true } f => $"const {f.Name} = {f.GetRawConstantValue()}",
                        FieldInfo { IsSpecialName: false } f => $"{Name(f.FieldType)} {f.Name}",
                        ConstructorInfo c => $"new({Parameters(c)})",
                        MethodInfo m => $"{(m.IsStatic ? "static " : "")}{Name(m.ReturnType)} {m.Name}({Parameters(m)})",
                        _ => null, // a property is listed as its methods
                    };
                    if (line != null) Console.WriteLine($"{type.Name}: {line}");
                }
            }
        }

        static string Parameters(MethodBase m) => string.Join(", ", m.GetParameters().Select(p => $"{Name(p.ParameterType)} {p.Name}{(p.IsOptional ? $" = {p.DefaultValue ?? "default"}" : "")}"));

        static string Name(Type t) => t.IsArray ? Name(t.GetElementType()) + "[]" : t.IsGenericType ? $"{t.Name.Split('`')[0]}<{string.Join(", ", t.GetGenericArguments().Select(Name))}>" : t.Name;
    }
}
