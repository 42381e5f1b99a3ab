"""Sentences written here, and a tiny random encoder that stands in for a pretrained one."""

import torch
from conftest import jsonl
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel

from arie.runtime.config import Base, Shape
from arie.training.recipe import Data, Optimizer, Recipe

DOCTORS = ["سمير", "ليلى حداد", "كريم", "هدى", "نبيل صقر"]
DRUGS = ["أسبرين", "بنسلين", "مورفين", "أنسولين"]


def prescription(number):
    doctor, drug = DOCTORS[number % 5], DRUGS[number % 4]
    text = f"وصف {doctor} دواء {drug} أمس"
    drug_start = text.index(drug)
    return {
        "id": number,
        "text": text,
        "entities": [
            {"id": "p", "start": 4, "end": 4 + len(doctor), "type": "PER"},
            {"id": "d", "start": drug_start, "end": drug_start + len(drug), "type": "DRUG"},
            {"id": "n", "start": drug_start - 5, "end": drug_start + len(drug), "type": "REMEDY"},
        ],
        "relations": [{"type": "USES", "head": "p", "tail": "d"}],
        "events": [
            {
                "id": "v",
                "start": 0,
                "end": 3,
                "type": "Prescribe",
                "arguments": [{"entity": "p", "role": "Doctor"}],
            }
        ],
    }


GOLD = [prescription(number) for number in range(20)]


def prepare(folder):
    """Writes gold.jsonl and encoder/."""
    (folder / "gold.jsonl").write_bytes(jsonl(*GOLD))
    letters = [chr(code) for code in (*range(0x621, 0x64B), *range(ord("a"), ord("z") + 1))]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
    )
    BertModel(config).save_pretrained(folder / "encoder")
    tokenizer.save(str(folder / "encoder/tokenizer.json"))
    return folder


def tiny_recipe(folder, rank=0, **optimizer):
    return Recipe(
        encoder=Base(str(folder / "encoder"), rank=rank),
        network=Shape(layers=[-1, -3], width=32, pair_width=16, table_layers=1),
        data=[Data(train=[str(folder / "gold.jsonl")])],
        optimizer=Optimizer(**{"epochs": 20, "batch_subwords": 128, "head_rate": 1e-2} | optimizer),
    )
