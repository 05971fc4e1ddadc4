using System;

// As much of Unity as the sample needs to compile. None of it runs.
namespace UnityEngine
{
    [AttributeUsage(AttributeTargets.Field)]
    sealed class SerializeFieldAttribute : Attribute { }

    public enum PrimitiveType { Capsule }

    public readonly struct Vector3
    {
        public Vector3(float x, float y, float z) { }
    }

    public readonly struct Quaternion
    {
        public static Quaternion Euler(float x, float y, float z) => default;
    }

    public abstract class Transform
    {
        public abstract void SetPositionAndRotation(Vector3 position, Quaternion rotation);
    }

    public abstract class GameObject
    {
        public abstract Transform transform { get; }

        public static GameObject CreatePrimitive(PrimitiveType type) => throw new NotSupportedException();
    }

    public class TextAsset
    {
        public string text { get; } = "";
    }

    public class MonoBehaviour
    {
        public static void Destroy(GameObject gone) { }
    }

    public static class Input
    {
        public static float GetAxisRaw(string axis) => 0;
    }

    public static class Debug
    {
        public static void Log(object message) { }

        public static void LogError(object message) { }
    }
}
