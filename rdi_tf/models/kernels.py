import tensorflow as tf


def layer_norm(x, g, b, eps, training):
    d = x - tf.reduce_mean(x, -1, keepdims=True)
    return d * tf.math.rsqrt(tf.reduce_mean(d * d, -1, keepdims=True) + eps) * g + b


def activate(x, f, training):
    return f(x)
