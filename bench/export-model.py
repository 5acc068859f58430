"""Exports a model to ONNX, in a folder that `carrel models install` takes.

    export-model.py MODEL TASK FOLDER [--fp32]

MODEL is a name at the hub, or a folder. TASK is feature-extraction or text-classification.
"""

import os
import sys

import torch

# DeBERTa's scripted helpers cannot be exported. Traced as plain functions, they can.
torch.jit.script = lambda function, *_, **__: function

from onnxruntime.quantization import QuantType, quantize_dynamic  # noqa: E402
from optimum.exporters.onnx import main_export  # noqa: E402

model, task, folder, *flags = sys.argv[1:]
main_export(model, folder, task=task, do_validation=False, library_name="transformers", opset=14)
if "--fp32" not in flags:
    whole, small = os.path.join(folder, "model.onnx"), os.path.join(folder, "small.onnx")
    # Unsigned, like the pinned files: signed weights overflow on an x86 processor without VNNI.
    quantize_dynamic(whole, small, per_channel=True, weight_type=QuantType.QUInt8)
    os.replace(small, whole)
