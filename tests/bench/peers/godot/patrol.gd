extends Node2D

export var points = PoolVector2Array()
export var speed = 2.0
