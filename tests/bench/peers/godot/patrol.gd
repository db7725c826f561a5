extends Node2D

export var points = []
export var speed = 2.0
